"""Fields whose values are chosen from a list."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from storyjudge.model.fields import Field, Phrases, Value, join_entries
from storyjudge.model.labels import label_key
from storyjudge.model.wording import tidy

NESTING = " > "  # "Labour > Wages" lies under "Labour".

_YES, _NO = ("yes", "y", "true", "1"), ("no", "n", "false", "0")


def usual_label(label: str) -> str:
    """With one space on each side of a > between words. "> 100" is left as it is."""
    return re.sub(r"(?<=[^\s>])\s*>\s*(?=[^\s=>])", NESTING, tidy(label))


def top_label(label: str) -> str:
    return label.partition(NESTING)[0]


@dataclass(frozen=True)
class Choice(Field):
    type = "choice"

    labels: tuple[str, ...] = ()
    renamed: tuple[tuple[str, str], ...] = ()  # Labels of earlier versions, each with its name today.

    @property
    def hint(self) -> str:
        return f"one of {', '.join(self.labels[:20])}{', …' if len(self.labels) > 20 else ''}"

    @property
    def options(self) -> tuple[str, ...]:
        return self.labels

    @property
    def is_nested(self) -> bool:
        return any(NESTING in label for label in self.labels)

    @cached_property
    def _by_key(self) -> dict[str, str]:
        """A nested label also goes by its last part, if no other label ends in that."""
        last_parts = [label_key(label.rpartition(NESTING)[2]) for label in self.labels]
        uses = Counter(last_parts)
        short = {last: label for last, label in zip(last_parts, self.labels, strict=True) if uses[last] == 1}
        former = {label_key(old): new for old, new in self.renamed if new in self.labels}
        return short | former | {label_key(label): label for label in self.labels}

    def _parse(self, value: Value) -> Value:
        return self._by_key[label_key(usual_label(super()._parse(value)))]

    def is_any_of(self, value: Value, options: Sequence[str]) -> bool:
        """A label counts as each of those that it lies under."""
        chosen = value if self.is_list else [value]
        return any(f"{label}{NESTING}".startswith(f"{option}{NESTING}") for label in chosen for option in options)

    def upgraded(self, value: Value) -> Value:
        return dict(self.renamed).get(value, value)


class Choices(Choice):
    type = "choices"
    level = "sets"
    is_list = True

    @property
    def hint(self) -> str:
        return super().hint.replace("one of", "any of", 1) + ", with ; between them"

    def _parse(self, value: Value) -> Value:
        parse_label = super()._parse
        chosen = set(map(parse_label, Phrases("", "")._parse(value if isinstance(value, list | tuple) else str(value))))
        return [label for label in self.labels if label in chosen]

    def show(self, value: Value) -> str:
        return join_entries(value or [])

    def upgraded(self, value: Value) -> Value:
        return list(dict.fromkeys(map(super().upgraded, value or [])))


class Scale(Choice):
    """Labels in order, lowest first. Whole numbers are kept as numbers."""

    type = "scale"
    level = "ordinal"

    def _parse(self, value: Value) -> Value:
        label = super()._parse(value)
        return int(label) if re.fullmatch(r"0|-?[1-9][0-9]{0,8}", label) else label

    def is_any_of(self, value: Value, options: Sequence[str]) -> bool:
        return str(value) in options

    def upgraded(self, value: Value) -> Value:
        label = dict(self.renamed).get(str(value))
        return self._parse(label) if label in self.labels else value

    def position(self, value: Value) -> float | None:
        return self.labels.index(str(value)) if str(value) in self.labels else None


class YesNo(Field):
    type = "yes-no"
    hint = "yes or no"
    options = ("Yes", "No")

    def _parse(self, value: Value) -> Value:
        written = label_key(str(value))
        if written not in (*_YES, *_NO):
            raise ValueError
        return written in _YES

    def show(self, value: Value) -> str:
        return "" if value is None else "Yes" if value else "No"

    def to_cells(self, value: Value) -> dict[str, Value]:
        return {self.name: self.show(value)}
