"""TREC's qrels and run files."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from storyjudge.formats.files import write_text
from storyjudge.formats.opening import read_lines
from storyjudge.model.labels import label_key, label_number
from storyjudge.model.paths import suffix_of
from storyjudge.model.problems import Refuse, bad_line
from storyjudge_engine.errors import StoryjudgeError

_SUFFIXES = (".qrels", ".qrel", ".run", ".trec")


class Line(NamedTuple):
    topic: str
    second: str  # Unused by trec_eval. In qrels of several judges, the judge.
    document: str
    value: float  # A grade, or a run's score.
    number: int = 0


def _parsed(path: Path, encoding: str | None) -> Iterator[tuple[int, list[str], float | None]]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        if (cells := line.split()) and not line.startswith("#"):
            yield number, cells, label_number(cells[3 if len(cells) == 4 else 4]) if len(cells) in (4, 6) else None


def recognises(path: Path, encoding: str | None) -> bool:
    if suffix_of(path) in ("", ".txt"):
        top = list(islice(_parsed(path, encoding), 20)) if path.is_file() else []
        # Four columns of codes look much the same, but in qrels the second is a constant or a judge's name.
        seconds = {cells[1] for _, cells, _ in top if len(cells) > 1}
        are_codes = (
            len(seconds) > 1
            and all(map(str.isdecimal, seconds))
            and all(len(one[1][-2]) < 3 for one in top if len(one[1]) > 1)
        )
        return bool(top) and top[0][2] is not None and not are_codes
    return suffix_of(path) in _SUFFIXES


def read(path: Path, encoding: str | None, refuse: Refuse) -> tuple[bool, list[Line]]:
    """Whether it is a run, and its lines. A run's are in trec_eval's order: by falling score, then falling id."""
    lines, width = [], 0
    for number, cells, value in _parsed(path, encoding):
        if value is None or len(cells) != (width or len(cells)) or (len(cells) == 4 and value % 1):
            refuse(
                bad_line(
                    path, number, "expected `topic iteration document grade`, or `topic Q0 document rank score run`"
                )
            )
        else:
            width = len(cells)
            lines.append(Line(cells[0], cells[1], cells[2], value, number))
    if not lines:
        raise StoryjudgeError(f"{path.name} has no rows of a TREC run or of qrels.")
    if width == 6:
        lines.sort(key=lambda line: (line.value, line.document), reverse=True)
        lines.sort(key=lambda line: line.topic)
    return width == 6, lines


def grade_of(label: str) -> int:
    grade = {"yes": 1, "no": 0}.get(label_key(label), label_number(label))
    if grade is None or grade % 1 or not 0 <= grade <= 127:
        raise StoryjudgeError(f"qrels take grades from 0 to 127, or yes and no, and {label!r} is neither.")
    return int(grade)


def _joined(*cells: str) -> str:
    if odd := [cell for cell in cells if len(cell.split()) != 1]:
        raise StoryjudgeError(f"TREC files cannot hold an id with a space in it, such as {odd[0]!r}.")
    return " ".join(cells) + "\n"


def _word(name: str) -> str:
    return "_".join(name.split())


def write_qrels(path: Path, lines: Iterable[Line]) -> None:
    write_text(
        path, "".join(_joined(_word(one.topic), _word(one.second), one.document, str(int(one.value))) for one in lines)
    )


def write_run(path: Path, name: str, lines: Sequence[Line]) -> None:
    ranks: dict[str, int] = {}
    text = []
    for line in lines:
        ranks[line.topic] = rank = ranks.get(line.topic, 0) + 1
        text.append(_joined(_word(line.topic), "Q0", line.document, str(rank), repr(line.value), _word(name)))
    write_text(path, "".join(text))
