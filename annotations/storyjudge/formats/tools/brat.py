"""brat's standoff: NAME.txt and NAME.ann for each text, in a folder for each judge."""

import re
from collections.abc import Sequence
from pathlib import Path

from storyjudge.formats.annotation import Annotation, checked_span
from storyjudge.formats.files import file_names, new_folder
from storyjudge.formats.opening import read_text
from storyjudge.model.problems import Refuse, refusing_at
from storyjudge_engine.errors import StoryjudgeError


def read(path: Path, encoding: str | None, refuse: Refuse) -> Annotation:
    """Only spans are read. One in pieces becomes the span from its first piece to its last."""
    text, spans = read_text(path.with_suffix(".txt"), encoding), []
    for number, line in enumerate(read_text(path, encoding).split("\n"), 1):
        if line.startswith("T"):
            with refusing_at(path, number, refuse):
                if not (found := re.fullmatch(r"T\S*\t(\S+) (\d+)((?: \d+;\d+)*) (\d+)\t(.*)", line.rstrip("\r"))):
                    raise ValueError("this is not a span as brat writes one")
                spans.append(checked_span(text, int(found[2]), int(found[4]), found[1], None if found[3] else found[5]))
    return Annotation(text, path.absolute().parent.name, article_id=path.stem, spans=spans)


def _line(number: int, text: str, start: int, end: int, label: str) -> str:
    """A span across lines must be written in pieces."""
    pieces = list(re.compile(r"[^\r\n]+").finditer(text, start, end))
    offsets = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces)
    return f"T{number}\t{label} {offsets}\t{' '.join(piece[0] for piece in pieces)}\n"


def write(path: Path, annotations: Sequence[Annotation]) -> None:
    if any(found.spans is None for found in annotations):
        raise StoryjudgeError("brat holds only spans, so it suits places, key-phrases and named events.")
    judges, articles = ({getattr(found, name): None for found in annotations} for name in ("judge", "article_id"))
    folders, stems = (dict(zip(names, file_names(names), strict=True)) for names in (judges, articles))
    labels = sorted({span.label for found in annotations for span in found.spans or []})
    with new_folder(path) as draft:
        (draft / "annotation.conf").write_text(
            "[entities]\n" + "\n".join(labels) + "\n[relations]\n[events]\n[attributes]\n", "utf-8"
        )
        for found in annotations:
            if not found.skipped:
                (folder := draft / folders[found.judge]).mkdir(exist_ok=True)
                lines = "".join(_line(number, found.text, *span) for number, span in enumerate(found.spans or [], 1))
                for suffix, content in ((".txt", found.text), (".ann", lines)):
                    (folder / f"{stems[found.article_id]}{suffix}").write_text(content, "utf-8", newline="")
