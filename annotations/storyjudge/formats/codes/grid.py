"""Columns that each name both a variable and a judge, such as conflict_ida or coder1_tone."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from storyjudge.formats.codes import headers
from storyjudge.formats.codes.contents import Contents
from storyjudge.formats.codes.layout import Answers, Shape

Grid = Mapping[str, tuple[str, str]]  # The first and the last part of each column's name.

_SEPARATOR = re.compile(r"[\s_.:/()\[\]-]+")
_JOINT = re.compile(r"(?<=[^\W\d_])(?=\d)|(?<=\d)(?=[^\W\d_])|(?<=[a-z])(?=[A-Z])")
_CLEARLY_MORE = 0.25


def find_grid(names: Sequence[str]) -> Grid:
    """The way of cutting the names in two that pairs the most of them up. Empty if none does."""

    def worth(grid: Grid) -> tuple[int, bool]:
        """In tone_coder_1, the judge is coder_1 rather than 1."""
        has_bare_numbers = any(part.isdecimal() for parts in grid.values() for part in parts)
        return len(grid), not has_bare_numbers

    return max(_cuts(names), key=worth, default={})


def _cuts(names: Sequence[str]) -> Iterator[Grid]:
    for pattern in (_SEPARATOR, _JOINT):
        for which in (-1, 0, -2, 1):
            cut = {}
            for name in names:
                gaps = list(pattern.finditer(name.rstrip(")]")))
                if -len(gaps) <= which < len(gaps):
                    cut[name] = name[: gaps[which].start()], name[gaps[which].end() :].rstrip(")]")
            # Often only the second judge's columns have an ending: tone and tone_2.
            cut |= {first: (first, "first") for first, _ in cut.values() if first in names}
            firsts, lasts = (Counter(parts[side].casefold() for parts in cut.values()) for side in (0, 1))
            grid = {
                name: (first, last)
                for name, (first, last) in cut.items()
                if first and firsts[first.casefold()] > 1 and lasts[last.casefold()] > 1
            }
            if len(grid) >= 4:
                yield grid


def answers_in(grid: Grid, shape: Shape) -> dict[str, Answers]:
    answers = {name: Answers(*(parts if shape == "judge-first" else parts[::-1])) for name, parts in grid.items()}
    # In annotator_1, label_1, annotator_2, label_2, the first of each pair only says who it was.
    who = {said.question for said in answers.values() if headers.names_judges(said.question, surely=True)}
    return {name: said for name, said in answers.items() if said.question not in who}


def likely_shape(grid: Grid, contents: Contents) -> Shape | None:
    """Which part is the judge: by the names, or else by which columns agree with each other."""
    shapes: tuple[Shape, Shape] = ("judge-first", "judge-last")
    by_name = [
        shape for side, shape in enumerate(shapes) if all(headers.is_judge(parts[side]) for parts in grid.values())
    ]
    if len(by_name) == 1:
        return by_name[0]
    first, last = (contents.likeness(same_question(answers_in(grid, shape))) for shape in shapes)
    if abs(first - last) < _CLEARLY_MORE:
        return None
    return "judge-first" if first > last else "judge-last"


def same_question(answers: Mapping[str, Answers]) -> Iterator[tuple[str, str]]:
    by_question: dict[str, list[str]] = {}
    for name, said in answers.items():
        by_question.setdefault(said.question, []).append(name)
    return (pair for names in by_question.values() for pair in pairwise(names))


def in_pairs(names: Sequence[str]) -> dict[str, Answers]:
    """As ReCal has them: two judges' columns for the first variable, then two for the second."""
    return {name: Answers(f"Judge {at % 2 + 1}", f"Variable {at // 2 + 1}") for at, name in enumerate(names)}
