"""Labels such as 1.200, which are a thousand times more in some countries than in others."""

import re
from collections.abc import Collection
from typing import Literal

from storyjudge.model.imports import AmbiguousReading

DecimalMark = Literal["point", "comma"]

_GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,])\d{3}")
_NUMBER = re.compile(r"-?\d[\d., \u00a0\u202f']*")
# Numbers that can be written in only one of the two ways.
_WITH_POINT = re.compile(r"-?(0\.\d+|[\d,]+\.(\d\d?|\d{4,})|\d{4,}\.\d+|\d+(,\d{3})+\.\d+|\d+(,\d{3}){2,})")
_WITH_COMMA = re.compile(r"-?(0,\d+|[\d.]+,(\d\d?|\d{4,})|\d{4,},\d+|\d+(\.\d{3})+,\d+|\d+(\.\d{3}){2,})")


def plain_numbers(labels: Collection[str], mark: DecimalMark | None, source: str) -> dict[str, str]:
    """Each label that is a number, as Python writes it. The other labels show the decimal mark, if any can."""
    if mark is None:
        has_point, has_comma = (any(map(form.fullmatch, labels)) for form in (_WITH_POINT, _WITH_COMMA))
        if has_point != has_comma:
            mark = "point" if has_point else "comma"
        elif doubtful := sorted(filter(_GROUPED.fullmatch, labels)):
            example = doubtful[0]
            raise AmbiguousReading(
                f"In {source}, {example} may have a decimal mark, or a mark between its thousands.",
                {
                    f"It is {_plain(example, 'point')}": {"decimal": "point"},
                    f"It is {_plain(example, 'comma')}": {"decimal": "comma"},
                },
            )
        else:
            return {}
    other_way = _WITH_COMMA if mark == "point" else _WITH_POINT
    return {
        label: _plain(label, mark) for label in labels if _NUMBER.fullmatch(label) and not other_way.fullmatch(label)
    }


def _plain(number: str, mark: DecimalMark) -> str:
    decimal = "." if mark == "point" else ","
    whole, _, fraction = number.partition(decimal)
    return re.sub(r"[^\d-]", "", whole) + f".{fraction}".rstrip("0").rstrip(".")
