"""The typed values that a candidate claims or a judge gives, and how files and forms write them."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import fmean
from typing import Any, ClassVar, Literal

import orjson

from storyjudge.model.dates import iso_time, no_order
from storyjudge.model.labels import label_key, label_number

Level = Literal["nominal", "ordinal", "interval", "ratio", "sets"]
Value = Any  # What JSON can hold. Its field says which.
Record = Mapping[str, Value]  # By the field's name. None is "not reported", and a missing name "not labelled".


def is_blank(value: Value) -> bool:
    return value is None or value == "" or value == []


def value_key(value: Value) -> Hashable:
    """Equal for values that differ only in letter case, spacing or order."""
    if isinstance(value, str):
        return label_key(value)
    if isinstance(value, list):
        return frozenset(map(value_key, value))
    if isinstance(value, Mapping):
        return frozenset((name, value_key(inner)) for name, inner in value.items())
    key: Hashable = value
    return key


def join_entries(entries: Iterable[object]) -> str:
    return "; ".join(str(entry).replace(";", "\\;") for entry in entries)


def split_entries(text: str) -> list[str]:
    return [entry.replace("\\;", ";") for entry in re.split(r"(?<!\\);", text)]


@dataclass(frozen=True)
class Field:
    """A field of free text. Every other type of field is a subclass."""

    type: ClassVar[str] = "text"
    level: ClassVar[Level] = "nominal"  # At which agreement on it is measured.
    is_list: ClassVar[bool] = False

    name: str
    label: str
    required: bool = False
    editable: bool = True
    help: str = ""
    depends_on: str = ""  # It is asked only if that field has a value and, given `when`, one of those.
    when: tuple[str, ...] = ()
    former_names: tuple[str, ...] = ()

    @property
    def hint(self) -> str:
        """What may be typed into it."""
        return "text"

    @property
    def options(self) -> tuple[str, ...]:
        """The values to choose from, as `show` writes them. Empty if any value will do."""
        return ()

    def parse(self, value: Value) -> Value:
        """A JSON value or typed text as this field's value. Nothing is None, or an empty list."""
        if isinstance(value, str):
            value = value.strip()
        if is_blank(value):
            return [] if self.is_list else None
        try:
            return self._parse(value)
        except (ValueError, TypeError, KeyError, OverflowError):
            raise ValueError(f"{self.name} must be {self.hint}, not {value!r}") from None

    def _parse(self, value: Value) -> Value:
        if isinstance(value, list | dict):
            raise TypeError
        return value if isinstance(value, str) else orjson.dumps(value).decode()

    def show(self, value: Value) -> str:
        """The value as a person would type it."""
        return "" if value is None else str(value)

    def key(self, value: Value) -> Hashable:
        """Equal for values that say the same. None for no value."""
        return None if is_blank(value) else value_key(value)

    def matches(self, one: Value, other: Value) -> bool:
        return self.key(one) == self.key(other)

    def position(self, value: Value) -> float | None:
        """Where a value lies on the field's scale, if it has one."""
        return None

    def is_any_of(self, value: Value, options: Sequence[str]) -> bool:
        """Whether a value calls for the fields that depend on these options."""
        return self.key(value) in {self.key(self.parse(option)) for option in options}

    def upgraded(self, value: Value) -> Value:
        """A value from an earlier version of the scheme, in today's words."""
        return value

    def to_cells(self, value: Value) -> dict[str, Value]:
        """The value in a table's columns."""
        return {self.name: value if isinstance(value, int | float) else self.show(value)}

    def from_cells(self, row: Record) -> Value:
        return self.parse(row[self.name])

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.to_cells(None))


class Count(Field):
    type = "count"
    level = "ratio"
    hint = "a whole number, 0 or more"

    def _parse(self, value: Value) -> Value:
        if isinstance(value, str):
            value = re.sub(r"(?<=\d)\s(?=\d{3}\b)", "", value)  # 338 000
        count = float(value)
        # "1.000" is a thousand in much of the world.
        if isinstance(value, bool) or count % 1 or not 0 <= count < 2**53 or str(value).endswith(".000"):
            raise ValueError
        return int(count)

    def position(self, value: Value) -> float | None:
        return float(value)


class CountOrRange(Count):
    """A range is kept as text: "200-300", or "200+" if it has no upper end."""

    hint = "a whole number like 2000, or a range like 200-300 or 200+"

    def _parse(self, value: Value) -> Value:
        parse_count = super()._parse
        if isinstance(value, str) and value.endswith("+"):
            return f"{parse_count(value[:-1])}+"
        ends = re.split(r"\s*(?:-|–|\.\.|to)\s*", value) if isinstance(value, str) else value
        if not isinstance(ends, list | tuple) or len(ends) == 1:
            return parse_count(value)
        low, high = map(parse_count, ends)
        if low > high:
            raise ValueError
        return low if low == high else f"{low}-{high}"

    def position(self, value: Value) -> float | None:
        return fmean(map(int, re.findall(r"\d+", str(value))))


class Number(Field):
    type = "number"
    level = "interval"
    hint = "a number, like -2.5 or 1200"

    def _parse(self, value: Value) -> Value:
        if (number := label_number(str(value))) is None:
            raise ValueError
        return int(number) if number.is_integer() and abs(number) < 2**53 else number

    def position(self, value: Value) -> float | None:
        return float(value)


@dataclass(frozen=True)
class Degrees(Field):
    type = "degrees"
    hint = "degrees, like 41.9"

    most: float = 180

    def _parse(self, value: Value) -> Value:
        degrees = float(str(value).replace(",", "."))
        if not abs(degrees) <= self.most:
            raise ValueError
        return degrees


POINT = (Degrees("lat", "Latitude", most=90), Degrees("lon", "Longitude"))


def has_point(record: Record) -> bool:
    return record.get("lat") is not None and record.get("lon") is not None


@dataclass(frozen=True)
class Date(Field):
    """A value is as exact as it is written: a year, a month, a day or a time."""

    type = "date"
    level = "interval"
    hint = "a date like 2024-03-31, a month like 2024-03, or a year"
    PRECISIONS: ClassVar = {"day": len("2024-03-31"), "month": len("2024-03"), "year": len("2024")}

    precision: str = "day"  # Two values that differ by less are the same.

    def _parse(self, value: Value) -> Value:
        if isinstance(value, list | dict):
            raise TypeError
        return iso_time(str(value), no_order)

    def key(self, value: Value) -> Hashable:
        return value[: self.PRECISIONS[self.precision]] if value else None

    def position(self, value: Value) -> float | None:
        """In days. A month or a year lies at its middle."""
        written = str(self.key(value))
        middle = {len("2024"): "-07-01", len("2024-03"): "-15"}.get(len(written), "")
        return date.fromisoformat(written + middle).toordinal()


@dataclass(frozen=True)
class Place(Field):
    """A value has a `name`, and may have `lat`, `lon` and a `precision`, which says what the point stands for."""

    type = "place"
    hint = "a place, like Leeds or Leeds (53.80, -1.55, town)"
    PRECISIONS: ClassVar = {"site": 5, "town": 25, "region": 161, "country": 1000}  # How many km off is still near.

    precision: str = "town"  # For a value that has none of its own.

    def _parse(self, value: Value) -> Value:
        if isinstance(value, str):
            inside = rf"(?:(-?[\d.]+), *(-?[\d.]+))?(?:,? *({'|'.join(self.PRECISIONS)}))?"
            written = re.fullmatch(rf"(.*?) ?\({inside}\)", value)
            value = dict(zip(_PLACE_PARTS, written.groups(), strict=True)) if written else {"name": value}
        if not isinstance(value, Mapping):
            raise TypeError
        place = {part.name: part.parse(value.get(part.name)) for part in (Field("name", ""), *POINT)}
        place["precision"] = label_key(value.get("precision") or "") or None
        has_half_a_point = (place["lat"] is None) != (place["lon"] is None)
        if has_half_a_point or place["precision"] not in (None, *self.PRECISIONS):
            raise ValueError
        return {part: given for part, given in place.items() if given is not None} or None

    def show(self, value: Value) -> str:
        if not value:
            return ""
        details = ", ".join(str(value[part]) for part in _PLACE_PARTS[1:] if part in value)
        return f"{value.get('name', '')} ({details})".strip() if details else str(value["name"])

    def key(self, value: Value) -> Hashable:
        if not value:
            return None
        return (round(value["lat"], 2), round(value["lon"], 2)) if has_point(value) else _first_name(value)

    def matches(self, one: Value, other: Value) -> bool:
        if one and other and not (has_point(one) and has_point(other)):
            return _first_name(one) == _first_name(other)
        return super().matches(one, other)

    def to_cells(self, value: Value) -> dict[str, Value]:
        columns = (self.name, *(f"{self.name}_{part}" for part in _PLACE_PARTS[1:]))
        return {column: (value or {}).get(part) for column, part in zip(columns, _PLACE_PARTS, strict=True)}

    def from_cells(self, row: Record) -> Value:
        cells = {part: row.get(column) for column, part in zip(self.columns[1:], _PLACE_PARTS[1:], strict=True)}
        more = {part: cell for part, cell in cells.items() if not is_blank(cell)}
        return self.parse((self.parse(row[self.name]) or {}) | more or None)


_PLACE_PARTS = ("name", "lat", "lon", "precision")


def _first_name(place: Record) -> str:
    """Leeds, for "Leeds, England"."""
    return label_key(place.get("name", "").partition(",")[0])


class Phrases(Field):
    type = "phrases"
    level = "sets"
    is_list = True
    hint = "phrases, with ; between them"

    def _parse(self, value: Value) -> Value:
        if isinstance(value, str):
            value = orjson.loads(value) if value.startswith(('["', "[[", "[]")) else self._split(value)
        if not isinstance(value, list | tuple):
            raise TypeError
        return [entry for entry in map(self._entry, value) if entry]

    def _split(self, text: str) -> list[Value]:
        return split_entries(text)

    def _entry(self, entry: Value) -> Value:
        return str.strip(entry)

    def show(self, value: Value) -> str:
        return join_entries(value or [])

    def phrases(self, value: Value) -> list[str]:
        return list(value or [])


class Names(Phrases):
    """Each entry is a list of one entity's spellings."""

    type = "names"
    hint = "names, with ; between them and | between spellings"

    def _split(self, text: str) -> list[Value]:
        return [entry.split("|") for entry in split_entries(text)]

    def _entry(self, entry: Value) -> Value:
        return [name for name in map(str.strip, entry if isinstance(entry, list) else [entry]) if name]

    def show(self, value: Value) -> str:
        return join_entries(entry if isinstance(entry, str) else " | ".join(entry) for entry in value or [])

    def phrases(self, value: Value) -> list[str]:
        return [name for spellings in value or [] for name in spellings]
