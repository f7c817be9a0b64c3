"""A field that holds runs of months."""

import re
from collections.abc import Hashable, Mapping

import orjson

from storyjudge.model.dates import iso_time, no_order
from storyjudge.model.fields import Field, Value


class Periods(Field):
    """A value is a list of {"from": month, "to": month}, with both ends included."""

    type = "periods"
    level = "sets"
    hint = "months like 2024-03, or 2024-03 to 2024-05, with ; between them"

    def _parse(self, value: Value) -> Value:
        if isinstance(value, str) and value.startswith("["):
            value = orjson.loads(value)
        entries = value if isinstance(value, list) else filter(str.strip, re.split("[;,]", str(value)))
        return list(map(_period, entries))

    def show(self, value: Value) -> str:
        return "; ".join(map(period_in_words, value)) if isinstance(value, list) else super().show(value)

    def key(self, value: Value) -> Hashable:
        return self.months(value) or None

    def months(self, value: Value) -> frozenset[int]:
        """Numbered from the year 0."""
        ends = ((_number(period["from"]), _number(period["to"])) for period in value or [])
        return frozenset(month for first, last in ends for month in range(first, last + 1))


def period_in_words(period: object) -> str:
    return " to ".join(dict.fromkeys(map(str, period.values()))) if isinstance(period, dict) else str(period)


def _period(entry: Value) -> dict[str, str]:
    """A year stands for all its months, and a day for its month."""
    ends = (entry["from"], entry["to"]) if isinstance(entry, Mapping) else re.split(r" to |–|\.\.| - ", str(entry))
    first, last = (iso_time(str(end).strip(), no_order) for end in (ends[0], ends[-1]))
    period = {"from": f"{first}-01"[:7], "to": f"{last}-12"[:7]}
    if len(ends) > 2 or period["from"] > period["to"]:
        raise ValueError
    return period


def _number(month: str) -> int:
    return 12 * int(month[:4]) + int(month[5:]) - 1
