"""Whether another body's type of event and one of ours can be the same thing."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import lru_cache

from storyjudge.measures.similarity import phrase_key
from storyjudge.model.choice_fields import NESTING, top_label
from storyjudge.model.event_form import EventForm
from storyjudge.model.fields import split_entries
from storyjudge.model.labels import label_key
from storyjudge.model.tolerances import Tolerances
from storyjudge.model.wording import choices
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_resources import FOLDER

Meaning = frozenset[str]  # The types that a label may stand for.

SAME, UNKNOWN, RELATED = 1.0, 0.8, 0.7  # How much the agreement of two types speaks for a match.


def _words(label: str) -> tuple[str, ...]:
    return phrase_key(re.sub(r"[_/-]", " ", label))


_TABLES = tomllib.loads((FOLDER / "events" / "reference_types.toml").read_text(encoding="utf-8"))
_CHILDREN = tomllib.loads((FOLDER / "events" / "types.toml").read_text(encoding="utf-8"))
_PARENTS = {child: parent for parent, children in _CHILDREN.items() for child in children} | _TABLES["more_types"]
_OURS = sorted({*_PARENTS, *_CHILDREN} - {"other"})
_MEANS = {_words(label): types for label, types in ({name: [name] for name in _OURS} | _TABLES["means"]).items()}
_LONGEST = max(map(len, _MEANS))
_FEW_ROWS = 100  # So short a table may lack a type by chance.

UCDP_TYPES: list[str] = _TABLES["ucdp"]


def acled_types(label: str) -> Sequence[str]:
    """ACLED's event type and sub-event type, as far as they are certain."""
    if top_label(label) in (*_TABLES["acled_violence"], *_TABLES["acled_others"]):
        return label.partition(NESTING)[::2]
    types = _listed(label) or []
    return _TABLES["to_acled"].get(types[0], ("", "")) if len(types) == 1 else ("", "")


@lru_cache(maxsize=4096)
def _listed(label: str) -> list[str] | None:
    """By the last part of "Type > Sub-type" that is known, whole or else by its words."""
    parts = map(_words, reversed(label.split(NESTING)))
    for words in parts:
        if words in _MEANS:
            return list(_MEANS[words])
        if (found := _in_words(words)) is not None:
            return found
    return None


def _in_words(words: tuple[str, ...]) -> list[str] | None:
    """The longest phrases count, so that an air strike is no strike."""
    for start in range(len(words)):
        for end in range(min(len(words), start + _LONGEST), start, -1):
            if words[start:end] in _MEANS:
                return [*_MEANS[words[start:end]], *(_in_words(words[end:]) or [])]
    return None


@lru_cache(maxsize=4096)
def _under(name: str) -> Meaning:
    return frozenset([name]).union(*(_under(child) for child, parent in _PARENTS.items() if parent == name))


def _expanded(types: Iterable[str]) -> Meaning:
    return frozenset[str]().union(*map(_under, types))


class Types:
    """The labels of our events and of the reference's, each as what it may stand for. None is unknown."""

    def __init__(self, form: EventForm, ours: Sequence[str], theirs: Sequence[str], tolerances: Tolerances) -> None:
        options = form.type.options if form.type else ()
        self._rule, self._theirs = tolerances.types, theirs
        # A label that both sides use means itself, even if we do not know what that is.
        own = {label_key(label): label for label in (*options, *ours) if label}
        self._own_keys = set(own) & {label_key(part) for label in theirs for part in (label, *label.split(NESTING))}
        self._mapped: dict[str, list[str]] = {}
        self._read_map(tolerances, own)
        self._subjects = [name for subject in form.subjects for name in _listed(subject) or []]
        self._labels = [*options, *(label for label in ours if label not in _OURS)]

    def _read_map(self, tolerances: Tolerances, own: dict[str, str]) -> None:
        used = {label_key(part): part for label in self._theirs for part in label.split(NESTING)}
        for label, targets in tolerances.type_map.items():
            if label_key(label) not in used:
                raise StoryjudgeError(f"The reference has no type {label!r}. {choices(filter(None, used.values()))}")
            names = list(filter(None, map(str.strip, split_entries(targets))))
            for name in names:
                if label_key(name) in own:
                    self._own_keys.add(label_key(name))
                elif label_key(name) not in _OURS:
                    raise StoryjudgeError(f"No type of ours is called {name!r}. {choices([*own.values(), *_OURS])}")
            self._mapped[label_key(label)] = names

    def _our_types(self, label: str) -> list[str] | None:
        known = _listed(label) if label else None
        return [*(known or []), label_key(label)] if label_key(label) in self._own_keys else known

    def _their_types(self, label: str) -> list[str] | None:
        for key in map(label_key, reversed(label.split(NESTING))):
            if key in self._mapped:
                return [type_ for name in self._mapped[key] for type_ in self._our_types(name) or []]
        return self._our_types(label)

    def agreement(self, ours: str, theirs: str) -> float:
        """0 if events of these types may not be matched."""
        one, other = self._our_types(ours), self._their_types(theirs)
        if (
            one is None
            and self._subjects
            and other is not None
            and _expanded(self._subjects).isdisjoint(_expanded(other))
        ):
            return RELATED / 2 if self._rule == "any" else 0  # Whatever ours is, it is of its form's subject.
        if one is None or other is None:
            return UNKNOWN
        if _expanded(one) & _expanded(other):
            return SAME
        for first, second in ((one, other), (other, one)):
            related = _expanded(name for type_ in first for name in _TABLES["related"].get(type_, ()))
            if self._rule != "same" and related & _expanded(second):
                return RELATED
        return RELATED / 2 if self._rule == "any" else 0

    def unknown(self) -> list[str]:
        """The reference's labels that mean nothing to us."""
        return [label for label in self._theirs if label and self._their_types(label) is None]

    def we_record(self) -> list[bool]:
        """For each of the reference's labels, whether our form has a place for such events."""
        known = [types for label in self._labels if (types := self._our_types(label)) is not None]
        if not self._subjects and 2 * len(known) <= len(self._labels):
            return [True] * len(self._theirs)  # There is no telling what the form is for.
        recorded = _expanded([*self._subjects, *(name for types in known for name in types)])
        meant = map(self._their_types, self._theirs)
        return [types is None or bool(recorded & _expanded(types)) for types in meant]

    def they_record(self, ours: Sequence[str], rows: Sequence[int]) -> list[bool | None]:
        """For each of our labels, whether the reference has such events. `rows` counts each of its labels."""
        meant = list(map(self._their_types, self._theirs))
        if 2 * sum(count for count, types in zip(rows, meant, strict=True) if types is not None) < sum(rows):
            return [True] * len(ours)
        tops = set(map(top_label, self._theirs))
        # A download from ACLED is chosen by event type, and has all that there was of its sub-types.
        acled = [top for top in tops if top in _TABLES["acled_violence"] and label_key(top) not in self._mapped]
        meant += map(_listed, acled)
        if acled and sum(rows) < _FEW_ROWS:
            meant.append(["violence"])
        recorded = _expanded(name for types in meant for name in types or [])

        def is_recorded(label: str) -> bool | None:
            if (types := self._our_types(label)) is not None:
                return bool(recorded & _expanded(types))
            return True if self._subjects and all(recorded & _under(name) for name in self._subjects) else None

        return list(map(is_recorded, ours))

    def is_lethal_only(self) -> bool:
        """Whether the reference is UCDP's."""
        return set(self._theirs) <= set(UCDP_TYPES)

    def is_lethal(self, ours: str) -> bool:
        types = self._our_types(ours)
        return bool(types) and _expanded(types or []) <= _under("killing")
