"""Which tool a file is from, or for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Literal, get_args

from storyjudge.formats.annotation import Annotation
from storyjudge.formats.columns import Row
from storyjudge.formats.opening import files_in
from storyjudge.formats.readers import AnnotationReader, InputFile, find_reader
from storyjudge.formats.rows import JSON, json_records
from storyjudge.formats.tools import brat, doccano, label_studio, prodigy
from storyjudge.model.paths import stem_of
from storyjudge.model.problems import Refusal, Refuse, bad_line, stop_unless_harmless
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


def read_annotations(
    path: Path, encoding: str | None, refuse: Refuse = stop_unless_harmless
) -> list[Annotation] | None:
    """None if it is not another tool's file, or an archive or a folder with such files."""
    annotations: list[Annotation] | None = None
    for inner, name in files_in(path):

        def refuse_as(refusal: Refusal, name: str = name) -> None:
            refuse(Refusal(name, refusal.where, refusal.reason, harmless=refusal.harmless))

        file = InputFile(inner, encoding, refuse_as)
        if not (reader := find_reader(AnnotationReader, file)):
            continue
        annotations = annotations or []
        try:
            for found in reader.read(file):
                found.file, found.path = name, str(path.absolute().parent / name)
                annotations.append(found)
        except Refusal as refusal:
            refuse_as(refusal)
    return annotations


def _json_reader(knows: Callable[[Row], bool], convert: Callable[[Row, str], Iterable[Annotation]]) -> AnnotationReader:
    """For a tool that writes a JSON object for each text. The first object shows whose file it is."""

    def recognises(file: InputFile) -> bool:
        _, first = next(json_records(file.path, file.encoding, lambda _: None), (0, None))
        return isinstance(first, dict) and knows(first)

    def read(file: InputFile) -> Iterator[Annotation]:
        for where, record in json_records(file.path, file.encoding, file.refuse):
            try:
                annotations = list(convert(record, stem_of(file.path)))
            except (ValueError, KeyError, TypeError, AttributeError, IndexError) as error:
                file.refuse(bad_line(file.path, where, f"it lacks {error}" if isinstance(error, KeyError) else error))
                continue
            for annotation in annotations:
                annotation.where, annotation.record = where, annotation.record or str(where)
                yield annotation

    return AnnotationReader(JSON.suffixes, read, recognises)


BRAT = AnnotationReader((".ann",), lambda file: [brat.read(file.path, file.encoding, file.refuse)])
DOCCANO = _json_reader(doccano.recognises, doccano.read)
LABEL_STUDIO = _json_reader(label_studio.recognises, label_studio.read)
PRODIGY = _json_reader(prodigy.recognises, prodigy.read)
