"""Where a kind's records say what happened, when and where. With that, they can be set against reference data."""

from collections.abc import Sequence
from dataclasses import dataclass

from storyjudge.model.fields import Field, Place, Record, Value


@dataclass(frozen=True)
class EventForm:
    date: Field
    place: Field  # A `Place`, or names beside the fields `lat` and `lon`.
    type: Field | None
    subjects: Sequence[str]  # Words for what the kind records at all, besides the options of its type.

    @property
    def point_columns(self) -> Sequence[str]:
        """Those of the latitude and the longitude, in a table."""
        return self.place.columns[1:3] or ("lat", "lon")

    @property
    def names(self) -> set[str]:
        """Of the fields that say what, when and where."""
        return {field.name for field in (self.date, self.place, self.type) if field} | set(self.point_columns)

    def type_of(self, record: Record) -> str:
        return self.type.show(record.get(self.type.name)) if self.type else ""

    def within(self, value: Value, wider: Sequence[str]) -> Value:
        """A value of the place, with the names of its district, region and country after its own."""
        if not isinstance(self.place, Place):
            known = {name for entry in value for name in entry}
            return [*value, *([name] for name in dict.fromkeys(wider) if name not in known)]
        names = dict.fromkeys(filter(None, [*(value or {}).get("name", "").split(", "), *wider]))
        return {**(value or {}), "name": ", ".join(names)} if wider else value
