"""Reads numbers in digits and in words."""

import re
from contextlib import suppress

from text_to_num import text2num

from storyjudge_engine.detectors.events.grammar.units import Unit

_GROUPED = re.compile(r"\d{1,3}(?:[.,\u00a0\u202f]\d{3})+|\d{1,2}(?:,\d\d)+,\d{3}")
_PLAIN = re.compile(r"\d{1,9}(?:[.,]\d{1,2})?")
_NUMBER = frozenset(["number"])
_DOZEN = 12


def digits_value(word: str) -> float | None:
    """None for times, dates and codes."""
    if _GROUPED.fullmatch(word) and len(word) < 16:
        return float(re.sub(r"\D", "", word))
    return float(word.replace(",", ".")) if _PLAIN.fullmatch(word) else None


def spelled_value(word: str, lang: str) -> float | None:
    """For languages that write "forty-four" as one word."""
    with suppress(ValueError):
        return float(text2num(word, lang))
    return None


def join_numbers(units: list[Unit]) -> list[Unit]:
    """Make one unit of "two hundred and five", "a dozen" or "1.5 million"."""
    joined: list[Unit] = []
    for unit in units:
        if unit.value is not None and joined:
            linked = len(joined) > 1 and "plus" in joined[-1].classes
            place = -2 if linked else -1  # Of the number before, which an "and" may stand after.
            if (value := _combined(joined[place], unit, linked)) is not None:
                classes = _NUMBER | unit.classes & {"digits"}  # More digits may follow, as in "1 338 000".
                joined[place:] = [Unit(joined[place].start, unit.end, classes, value)]
                continue
        joined.append(unit)
    return joined


def _combined(first: Unit, second: Unit, linked: bool) -> float | None:
    left, right = first.value, second.value
    if not left or right is None:
        return None
    if "digits" in second.classes:
        spaced = "digits" in first.classes and second.end - second.start == 3 and second.start == first.end + 1
        return left * 1000 + right if spaced and "year" not in first.classes else None
    if not right:
        return None
    if not linked and (right >= 100 or right == _DOZEN) and left % 1000 < right and left % 1000:
        return left - left % 1000 + left % 1000 * right
    if "digits" in first.classes:
        return None
    room = 1000 if left % 1000 == 0 else 100 if left % 100 == 0 else 10 if left % 10 == 0 and left > 10 else 0
    units_first = linked and left < 10 and 20 <= right < 100 and right % 10 == 0  # As in Arabic and German.
    return left + right if right < room or units_first else None
