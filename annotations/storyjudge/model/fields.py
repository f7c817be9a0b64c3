"""The typed values that a candidate claims, as files and forms write them."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import orjson

from storyjudge.formats.dates import iso_time, no_order

FieldType = Literal["text", "count", "degrees", "date", "phrases", "names"]

HINTS = {
    "text": "text",
    "count": "a whole number, 0 or more",
    "degrees": "degrees, like 41.9",
    "date": "a date, like 2024-03-31",
    "phrases": "phrases, with ; between them",
    "names": "names, with ; between them and | between spellings",
}


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    type: FieldType = "text"
    required: bool = False
    editable: bool = True

    @property
    def is_list(self) -> bool:
        return self.type in ("phrases", "names")

    def parse(self, value: Any) -> Any:
        """A JSON value or typed text as this field's value. Nothing is None, or an empty list."""
        if isinstance(value, str):
            value = value.strip()
        if value is None or value == "":
            if self.required:
                raise ValueError(f"{self.name} is empty")
            return [] if self.is_list else None
        try:
            return self._parse(value)
        except (ValueError, TypeError):
            raise ValueError(f"{self.name} must be {HINTS[self.type]}, not {value!r}") from None

    def _parse(self, value: Any) -> Any:
        if self.is_list:
            return self._parse_list(value)
        if isinstance(value, list | dict):
            raise TypeError
        if self.type == "text":
            return value if isinstance(value, str) else orjson.dumps(value).decode()
        if self.type == "date":
            return iso_time(str(value), no_order)
        if self.type == "degrees":
            degrees = float(str(value).replace(",", "."))
            if not abs(degrees) <= (90 if self.name == "lat" else 180):
                raise ValueError
            return degrees
        count = float(value)
        # "1.000" is a thousand in much of the world.
        if not math.isfinite(count) or count % 1 or not 0 <= count < 2**53 or str(value).endswith(".000"):
            raise ValueError
        return int(count)

    def _parse_list(self, value: Any) -> list[Any]:
        if isinstance(value, str):
            value = orjson.loads(value) if value.startswith(('["', "[[", "[]")) else value.split(";")
            value = [entry.split("|") if self.type == "names" and isinstance(entry, str) else entry for entry in value]
        if not isinstance(value, list):
            raise TypeError
        if self.type == "phrases":
            return _texts(value)
        return [names for entry in value if (names := _texts(entry if isinstance(entry, list) else [entry]))]

    def show(self, value: Any) -> str:
        """The value as a person would type it."""
        if self.is_list:
            return "; ".join(entry if isinstance(entry, str) else " | ".join(entry) for entry in value or [])
        return "" if value is None else str(value)


def _texts(values: list[Any]) -> list[str]:
    return [text for text in map(str.strip, values) if text]
