"""Which tool a file is from, or for."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, get_args

from storyjudge.formats.opening import files_in
from storyjudge.formats.rows import JSON, json_records
from storyjudge.formats.tools import brat, doccano, label_studio, prodigy
from storyjudge.formats.tools.annotation import Annotation
from storyjudge.model.paths import stem_of, suffix_of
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
    found: list[Annotation] = []
    recognised = False
    for file, _ in files_in(path):
        if file.suffix == ".ann":
            recognised = True
            found.append(brat.read(file, encoding))
        elif suffix_of(file) in JSON:
            reader: Any = None
            for where, record in json_records(file, encoding):
                readers = (
                    tool
                    for tool in (label_studio, prodigy, doccano)
                    if isinstance(record, dict) and tool.recognises(record)
                )
                if not (reader := reader or next(readers, None)):
                    break
                recognised = True
                try:
                    for annotation in reader.read(record, stem_of(file)):
                        annotation.where = where
                        found.append(annotation)
                except (ValueError, KeyError, TypeError, AttributeError, IndexError) as error:
                    raise bad_line(file, where, f"it lacks {error}" if isinstance(error, KeyError) else error) from None
    if not recognised and (path.is_dir() or path.suffix.lower() == ".zip"):
        raise StoryjudgeError(f"{path.name} holds no files of brat, doccano, Prodigy or Label Studio.")
    return found if recognised else None
