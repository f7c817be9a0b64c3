"""A scheme while it is being written, when it may not yet be a valid one."""

import dataclasses
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from storyjudge.model.choice_fields import Choice, usual_label
from storyjudge.model.fields import Field
from storyjudge.model.schemes import FIELD_TYPES, Scheme, is_reserved
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.text.tokens import MARKS


def column_name(label: str) -> str:
    """crowd_size, for "Crowd size?"."""
    name = "_".join(re.findall(rf"[\w{MARKS}]+", label.lower().replace("\u00ad", ""))) or "field"
    return name if name.isidentifier() and not is_reserved(name) else f"the_{name}"


@dataclass(eq=False)
class FieldDraft:
    label: str
    name: str
    type: str = "choice"
    help: str = ""
    required: bool = False
    labels: list[str] = dataclasses.field(default_factory=list)
    precision: str = ""
    parent: "FieldDraft | None" = None  # The field that it depends on, whatever that comes to be called.
    when: list[str] = dataclasses.field(default_factory=list)
    was: list[str] = dataclasses.field(default_factory=list)
    renamed: dict[str, str] = dataclasses.field(default_factory=dict)
    saved: Field | None = None  # As the project has it. Answers may have been given to it.

    @property
    def has_labels(self) -> bool:
        return issubclass(FIELD_TYPES[self.type], Choice)

    @property
    def precisions(self) -> list[str]:
        return list(getattr(FIELD_TYPES[self.type], "PRECISIONS", ()))

    def options(self) -> tuple[str, ...]:
        """The values on which another field can depend. There are none while its labels are at fault."""
        labels = {"labels": self.labels} if self.has_labels else {}
        alone = {"name": "draft", "unit": "article", "field": [{"name": "draft", "type": self.type, **labels}]}
        try:
            return Scheme.from_data(alone).fields[0].options
        except StoryjudgeError:
            return ()

    def lost_labels(self) -> list[str]:
        """Those that the saved field has, and of which nothing says what became of them."""
        kept = {*self.options(), *self.renamed}
        return [label for label in self.saved.options if label not in kept] if self.saved else []

    def to_data(self, renames: Mapping[str, str]) -> dict[str, Any]:
        was = [*self.was, self.saved.name] if self.saved else self.was
        data: dict[str, Any] = {"name": self.name, "type": self.type, "label": self.label, "help": self.help}
        data |= {"required": self.required, "was": [name for name in dict.fromkeys(was) if name != self.name]}
        if self.has_labels:
            renamed = {old: renames.get(new, new) for old, new in self.renamed.items()} | dict(renames)
            data |= {"labels": self.labels, "renamed": {old: new for old, new in renamed.items() if old != new}}
        if self.precision in self.precisions:
            data["precision"] = self.precision
        if self.parent:
            data |= {"depends_on": self.parent.name, "when": self.when}
        return data

    def set_labels(self, text: str) -> None:
        self.labels = [usual_label(line) for line in text.splitlines() if line.strip()]


Renames = Mapping[FieldDraft, Mapping[str, str]]  # For each field, its old labels with their new names.


@dataclass
class SchemeDraft:
    name: str = ""
    unit: str = "article"
    guidelines: str = ""
    fields: list[FieldDraft] = dataclasses.field(default_factory=list)
    saved: Scheme | None = None  # The version that this one revises.

    @classmethod
    def of(cls, scheme: Scheme, saved: Scheme | None = None) -> Self:
        earlier = {field.name: field for field in saved.fields} if saved else {}
        fields: dict[str, FieldDraft] = {}
        for field in scheme.fields:
            fields[field.name] = FieldDraft(
                *(field.label, field.name, field.type, field.help, field.required),
                labels=list(field.labels) if isinstance(field, Choice) else [],
                precision=getattr(field, "precision", ""),
                parent=fields.get(field.depends_on),
                when=list(field.when),
                was=list(field.former_names),
                renamed=dict(field.renamed) if isinstance(field, Choice) else {},
                saved=next((earlier[name] for name in (field.name, *field.former_names) if name in earlier), None),
            )
        return cls(scheme.name, scheme.unit, scheme.guidelines, list(fields.values()), saved)

    def to_data(self, renames: Renames | None = None) -> dict[str, Any]:
        fields = [field.to_data((renames or {}).get(field, {})) for field in self.fields]
        return {"name": self.name, "unit": self.unit, "guidelines": self.guidelines, "field": fields}

    def stand_ins(self) -> Renames:
        """Conditions may name lost labels. Until the lead says what became of those, the first label stands in."""
        return {
            field: dict.fromkeys(field.lost_labels(), options[0])
            for field in self.fields
            if (options := field.options())
        }
