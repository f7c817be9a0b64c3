"""A team's own scheme: what judges record, and about what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, get_args

from storyjudge.model.choice_fields import NESTING, Choice, Choices, Scale, YesNo, usual_label
from storyjudge.model.fields import CountOrRange, Date, Field, Names, Number, Phrases, Place, Record, Value, is_blank
from storyjudge.model.labels import label_key
from storyjudge.model.wording import choices, tidy
from storyjudge_engine.errors import StoryjudgeError

Unit = Literal["article", "event", "span"]

FIELD_TYPES: dict[str, type[Field]] = {
    field.type: field for field in (Choice, Choices, YesNo, Scale, CountOrRange, Number, Date, Place, Names, Field)
}
MOST_FIELDS, MOST_LABELS = 200, 5000

# Columns of our own files, and the other parts of an answer.
_RESERVED = {
    *("article_id", "article_ids", "start", "end", "surface", "field", "score", "decided", "headline", "published"),
    *("link", "item", "judge", "note", "seconds", "members", "spans", "missed", "events", "groups", "do", "slot"),
    *("sentence", "explanation", "gold_covers", "record", "check", "conflict", "adjudicated", "scheme_version"),
}
_COMMON_KEYS = ("name", "type", "label", "help", "required", "depends_on", "when", "was")
_OWN_KEYS = {
    "choice": ("labels", "renamed"),
    "choices": ("labels", "renamed"),
    "scale": ("labels", "renamed", "min", "max"),
    "date": ("precision",),
    "place": ("precision",),
}


@dataclass(frozen=True)
class Scheme:
    name: str
    unit: Unit
    fields: tuple[Field, ...]
    guidelines: str = ""
    version: int = 0  # It counts from 1 once the scheme is in a project.

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        """From the tables of a TOML file. Raises with a sentence that names what is wrong."""
        _refuse_other_keys(data, ("name", "unit", "guidelines", "version", "field"), "The scheme")
        name, listed = tidy(_typed(data, "name", str, "The scheme")), _typed(data, "field", list, "The scheme")
        if not name:
            raise StoryjudgeError("Give the scheme a name.")
        if data.get("unit") not in get_args(Unit):
            raise StoryjudgeError(f"The scheme needs a unit. {choices(get_args(Unit))}")
        if not 1 <= len(listed) <= MOST_FIELDS or not all(isinstance(entry, Mapping) for entry in listed):
            raise StoryjudgeError(f"A scheme has from 1 to {MOST_FIELDS} fields, each under [[field]].")
        fields: list[Field] = []
        for entry in listed:
            fields.append(_field(entry, fields))
        guidelines, version = _typed(data, "guidelines", str, "The scheme"), _typed(data, "version", int, "The scheme")
        return cls(name, data["unit"], tuple(fields), guidelines, version)

    def to_data(self) -> dict[str, Any]:
        data = {"name": self.name, "unit": self.unit, "version": self.version, "guidelines": self.guidelines}
        return {key: value for key, value in data.items() if value} | {"field": list(map(_field_data, self.fields))}

    def asked(self, record: Record) -> list[Field]:
        """The fields that apply, given a record's values so far."""
        applying: dict[str, Field] = {}
        for field in self.fields:
            parent, value = applying.get(field.depends_on), record.get(field.depends_on)
            if not field.depends_on or (parent and not is_blank(value) and _calls_for(parent, value, field)):
                applying[field.name] = field
        return list(applying.values())

    def upgraded(self, record: Record) -> Record:
        """A record of an earlier version, under today's names. What the scheme has since dropped is kept."""
        values = dict(record)
        for field in self.fields:
            for name in (*field.former_names, field.name):
                if name in values:
                    values[field.name] = field.upgraded(values.pop(name))
        return values

    def check_types(self, record: Record) -> None:
        """Raises unless the values could be of some version of the scheme, whose labels may have been others."""
        for field in self.fields:
            lenient = (Phrases if field.is_list else Field)(field.name, "") if isinstance(field, Choice) else field
            try:
                lenient.parse(record.get(field.name))
            except ValueError as error:
                raise StoryjudgeError(f"In it, {error}.") from None

    def following(self, earlier: Sequence["Scheme"]) -> Self:
        """This scheme as the version after these. Raises if answers already given would change their meaning."""
        if not earlier:
            return replace(self, version=1)
        if self.unit != earlier[-1].unit:
            raise StoryjudgeError(f"The unit of {self.name!r} is the {earlier[-1].unit}. A new unit needs a new name.")
        fields = []
        for field in self.fields:
            for old in (old for scheme in earlier for old in scheme.fields):
                field = _continuing(field, old)
            fields.append(field)
        return replace(self, fields=tuple(fields), version=earlier[-1].version + 1)


def _calls_for(parent: Field, value: Value, field: Field) -> bool:
    if field.when:
        return parent.is_any_of(value, field.when)
    return value is not False  # With no values named, any but No will do.


def _continuing(field: Field, old: Field) -> Field:
    """The field, with the former names and labels of `old` if that is an earlier version of it."""
    if old.name not in (field.name, *field.former_names):
        if field.name in old.former_names:
            raise StoryjudgeError(f"{field.name!r} was once the name of the field {old.name!r}. Pick another name.")
        return field
    if old.type != field.type:
        raise StoryjudgeError(f"The field {old.name!r} is of the type {old.type}. Another type needs a new field.")
    former = tuple(name for name in dict.fromkeys((*old.former_names, *field.former_names)) if name != field.name)
    if not (isinstance(field, Choice) and isinstance(old, Choice)):
        return replace(field, former_names=former)
    latest = dict(field.renamed)
    renamed = {was: latest.get(now, now) for was, now in old.renamed} | latest
    renamed = {was: now for was, now in renamed.items() if was != now}
    if reused := [label for label in field.labels if label in renamed]:
        raise StoryjudgeError(
            f"In {field.name!r}, earlier answers of {reused[0]!r} now mean {renamed[reused[0]]!r}. Pick another label."
        )
    return replace(field, former_names=former, renamed=tuple(renamed.items()))


def _refuse_other_keys(data: Mapping[str, Any], known: Sequence[str], whose: str) -> None:
    if others := [key for key in data if key not in known]:
        raise StoryjudgeError(f"{whose} has no setting {others[0]!r}. {choices(known)}")


def _typed(data: Mapping[str, Any], key: str, wanted: type, whose: str) -> Any:
    """A setting's value, or an empty one."""
    value = data.get(key, wanted())
    if type(value) is not wanted:
        words = {str: "text in quotes", bool: "true or false", int: "a whole number", list: "a list", dict: "a table"}
        raise StoryjudgeError(f"{whose} needs {words[wanted]} for {key}, not {value!r}.")
    return value


def _one_or_more(data: Mapping[str, Any], key: str) -> list[Any]:
    value = data.get(key, [])
    return value if isinstance(value, list) else [value]


def _field(data: Mapping[str, Any], above: Sequence[Field]) -> Field:
    name = _typed(data, "name", str, f"Field {len(above) + 1}").strip()
    whose = f"The field {name!r}"
    if not name.isidentifier():
        raise StoryjudgeError(f"Field {len(above) + 1} needs a name of letters, digits and _, like crowd_size.")
    if is_reserved(name):
        raise StoryjudgeError(f"Storyjudge's own files have a column {name!r}. Give the field another name.")
    type_name = _typed(data, "type", str, whose)
    if type_name not in FIELD_TYPES:
        raise StoryjudgeError(f"{whose} needs a type. {choices(FIELD_TYPES)}")
    _refuse_other_keys(data, (*_COMMON_KEYS, *_OWN_KEYS.get(type_name, ())), whose)
    depends_on, when = _dependence(data, above, whose)
    field = FIELD_TYPES[type_name](
        name,
        tidy(_typed(data, "label", str, whose)) or default_label(name),
        required=_typed(data, "required", bool, whose),
        help=_typed(data, "help", str, whose).strip(),
        depends_on=depends_on,
        when=when,
        former_names=tuple(map(str, _one_or_more(data, "was"))),
    )
    taken = {column.lower() for other in above for column in (*other.columns, *other.former_names)}
    if twice := [column for column in (*field.columns, *field.former_names) if column.lower() in taken]:
        raise StoryjudgeError(f"Two fields need a column called {twice[0]!r}. Rename one.")
    if isinstance(field, Choice):
        return replace(field, labels=_labels(data, whose), renamed=_renamed(data, whose))
    if isinstance(field, Date | Place) and (precision := _typed(data, "precision", str, whose)):
        if precision not in field.PRECISIONS:
            raise StoryjudgeError(f"{whose} has no precision {precision!r}. {choices(field.PRECISIONS)}")
        return replace(field, precision=precision)
    return field


def is_reserved(name: str) -> bool:
    return name.lower() in _RESERVED or bool(re.fullmatch(r"q\d+", name))


def default_label(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


def _dependence(data: Mapping[str, Any], above: Sequence[Field], whose: str) -> tuple[str, tuple[str, ...]]:
    name = _typed(data, "depends_on", str, whose)
    if not name and "when" not in data:
        return "", ()
    if not (parent := next((field for field in above if field.name == name), None)):
        raise StoryjudgeError(f"{whose} needs depends_on to name a field above it. {choices(f.name for f in above)}")
    try:
        return name, tuple(parent.show(parent.parse(value)) for value in _one_or_more(data, "when"))
    except ValueError as error:
        raise StoryjudgeError(f"{whose} depends on a value that cannot be given: {error}.") from None


def _labels(data: Mapping[str, Any], whose: str) -> tuple[str, ...]:
    """A label that others lie under is itself a label."""
    given = _typed(data, "labels", list, whose)
    if data["type"] == "scale" and not given:
        least, most = (_typed({"min": 1, "max": 5, **data}, end, int, whose) for end in ("min", "max"))
        given = range(least, min(most, least + MOST_LABELS) + 1)
    labels: dict[str, str] = {}
    listed: set[str] = set()
    for written in given:
        label = usual_label(str(written))
        if not label or isinstance(written, list | dict):
            raise StoryjudgeError(f'{whose} needs labels like "Labour" or "Labour > Wages", not {written!r}.')
        if label_key(label) in listed:
            raise StoryjudgeError(f"{whose} has the label {label!r} twice.")
        listed.add(label_key(label))
        path = ""
        for part in [label] if data["type"] == "scale" else label.split(NESTING):
            path = f"{path}{NESTING}{part}" if path else part
            path = labels.setdefault(label_key(path), path)
    least = 1 if data["type"] == "choices" else 2
    if not least <= len(labels) <= MOST_LABELS:
        raise StoryjudgeError(f"{whose} needs from {least} to {MOST_LABELS:,} labels.")
    return tuple(labels.values())


def _renamed(data: Mapping[str, Any], whose: str) -> tuple[tuple[str, str], ...]:
    return tuple((usual_label(old), usual_label(str(new))) for old, new in _typed(data, "renamed", dict, whose).items())


def _field_data(field: Field) -> dict[str, Any]:
    data: dict[str, Any] = {"name": field.name, "type": field.type}
    if field.label != default_label(field.name):
        data["label"] = field.label
    if isinstance(field, Choice):
        data |= {"labels": list(field.labels), "renamed": dict(field.renamed)}
    if isinstance(field, Date | Place):
        data["precision"] = field.precision
    data |= {"help": field.help, "required": field.required, "depends_on": field.depends_on}
    data |= {"when": list(field.when), "was": list(field.former_names)}
    return {key: value for key, value in data.items() if value}
