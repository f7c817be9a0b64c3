"""Which tool a file is from, or for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Literal, get_args

from storyjudge.formats.columns import Row
from storyjudge.formats.opening import files_in
from storyjudge.formats.readers import AnnotationReader, InputFile, find_reader
from storyjudge.formats.rows import JSON, json_records
from storyjudge.formats.tools import brat, doccano, label_studio, prodigy
from storyjudge.formats.tools.annotation import Annotation
from storyjudge.model.paths import stem_of
from storyjudge.model.problems import bad_line
from storyjudge.model.wording import choices
from storyjudge_engine.errors import StoryjudgeError

Tool = Literal["label-studio", "doccano", "prodigy", "brat", "trec", "docbin"]

_BY_SUFFIX = {".json": "label-studio", ".zip": "doccano", ".spacy": "docbin"} | dict.fromkeys(
    (".qrels", ".run", ".trec"), "trec"
)


def tool_for(path: Path, named: str | None) -> str | None:
    """The tool to write for, or None for our own rows."""
    if named and named not in get_args(Tool):
        raise StoryjudgeError(f"No format is called {named!r}. {choices(get_args(Tool))}")
    if path.suffix.lower() == ".storyjudge":
        raise StoryjudgeError(f"An export cannot be called {path.name}: that is a project's name.")
    return named or _BY_SUFFIX.get(path.suffix.lower())


def write_annotations(path: Path, tool: str, annotations: Sequence[Annotation]) -> int:
    import_module(f"{__package__}.{tool.replace('-', '_')}").write(path, annotations)
    return len(annotations)


def read_annotations(path: Path, encoding: str | None) -> list[Annotation] | None:
    """None if it is not another tool's file, archive or folder."""
    files = (InputFile(inner, encoding) for inner, _ in files_in(path))
    found = [list(reader.read(file)) for file in files if (reader := find_reader(AnnotationReader, file))]
    if not found and (path.is_dir() or path.suffix.lower() == ".zip"):
        raise StoryjudgeError(f"{path.name} holds no files of brat, doccano, Prodigy or Label Studio.")
    return list(chain.from_iterable(found)) if found else None


def _json_reader(knows: Callable[[Row], bool], convert: Callable[[Row, str], Iterable[Annotation]]) -> AnnotationReader:
    """For a tool that writes a JSON object for each text. The first object shows whose file it is."""

    def recognises(file: InputFile) -> bool:
        _, first = next(json_records(file.path, file.encoding), (0, None))
        return isinstance(first, dict) and knows(first)

    def read(file: InputFile) -> Iterator[Annotation]:
        for where, record in json_records(file.path, file.encoding):
            try:
                for annotation in convert(record, stem_of(file.path)):
                    annotation.where = where
                    yield annotation
            except (ValueError, KeyError, TypeError, AttributeError, IndexError) as error:
                raise bad_line(
                    file.path, where, f"it lacks {error}" if isinstance(error, KeyError) else error
                ) from None

    return AnnotationReader(JSON.suffixes, read, recognises)


BRAT = AnnotationReader((".ann",), lambda file: [brat.read(file.path, file.encoding)])
DOCCANO = _json_reader(doccano.recognises, doccano.read)
LABEL_STUDIO = _json_reader(label_studio.recognises, label_studio.read)
PRODIGY = _json_reader(prodigy.recognises, prodigy.read)
