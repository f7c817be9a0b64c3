"""What a lexicon's entries mean for a scheme, and how they are written."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.language.identify import language_code
from storyjudge_engine.records import Candidate
from storyjudge_engine.text.tokens import TOKEN
from storyjudge_engine.text.words import lower

TRIGGER, IGNORE = "trigger", "ignore"
ANY_TRIGGER, GAP = "@trigger", "..."
QUOTES = frozenset("\"'‘’“”„«»`")

_ELEMENT = re.compile(rf"\{{\w*\}}|{ANY_TRIGGER}|\.\.\.|(?:{TOKEN.pattern})\*?")
_AMOUNT = re.compile(r"\d+(?:-\d+|\+)?")
_SLOT_TYPES = ("count", "names", "text")

Phrase = tuple[str, ...]


class Entry(NamedTuple):
    category: str
    text: str


class Pattern(NamedTuple):
    """A slot and the words on one side of it."""

    elements: Phrase  # Nearest to the slot first.
    step: int  # 1 if they follow the slot, and -1 if they come before it.

    def written(self, slot: str) -> str:
        return " ".join((slot, *self.elements)[:: self.step])


class Categories:
    """The classes that a scheme's entries can have."""

    def __init__(self, scheme: Mapping[str, Any]) -> None:
        self.scheme: str = scheme["name"]
        self.types: dict[str, str] = {field["name"]: field["type"] for field in scheme["field"]}
        self.slots = {name: type_ for name, type_ in self.types.items() if type_ in _SLOT_TYPES}
        self.help: dict[str, str] = {field["name"]: field.get("help", "") for field in scheme["field"]}
        self.labels: dict[str, tuple[str, Any]] = {}  # Each with its field, and the value that it gives.
        self._spellings = {name: name for name in (TRIGGER, IGNORE)}
        for field in scheme["field"]:
            # Entries keep the names of their time, so a revised scheme's former names count too.
            names = [*field.get("was", ()), field["name"]]
            if field["name"] in self.slots:
                self._spellings |= {_key(name): field["name"] for name in names}
            values = {"yes": True, "no": False} if field["type"] == "yes-no" else {}
            for label, value in (values | {label: label for label in field.get("labels", ())}).items():
                self.labels[category := f"{field['name']}={label}"] = (field["name"], value)
                former = [old for old, new in field.get("renamed", {}).items() if new == label]
                for spelling in (label, label.rpartition(" > ")[2], *former):
                    self._spellings |= {_key(f"{name}={spelling}"): category for name in names}

    def named(self, written: str) -> str:
        """A class, in the scheme's own spelling."""
        if is_amount(key := _key(written)):
            return key
        if key not in self._spellings:
            known = ", ".join((TRIGGER, IGNORE, *self.slots, *list(self.labels)[:20]))
            raise StoryjudgeError(f"The scheme {self.scheme!r} has no class {written.strip()!r}. Choose from: {known}.")
        return self._spellings[key]

    def entries(self, lexicon: Iterable[Candidate], notes: list[str]) -> dict[str, list[Entry]]:
        """This scheme's, by language. Those of a field or a label that it does not have are named in the notes."""
        found: dict[str, list[Entry]] = {}
        for fields in (one.fields for one in lexicon if _key(one.fields.get("scheme") or "") == _key(self.scheme)):
            try:
                entry = Entry(self.named(fields["category"]), fields["entry"])
            except StoryjudgeError as error:
                notes.append(f"The entry {fields['entry']!r} was left out. {error}")
            else:
                found.setdefault(language_code(fields["lang"]) or fields["lang"], []).append(entry)
        return found


def _key(name: str) -> str:
    return "".join(lower(name).split())


def is_amount(category: str) -> bool:
    """Whether it is the class of the words for a number, like 12, 200-900 or 1000+."""
    return bool(_AMOUNT.fullmatch(category))


def _elements(text: str) -> Phrase:
    return tuple(element for element in _ELEMENT.findall(lower(text)) if element not in QUOTES)


def parse_phrase(text: str) -> Phrase:
    elements = _elements(text)
    if not elements or any(one in (GAP, ANY_TRIGGER, "*") or one.startswith("{") for one in elements):
        raise StoryjudgeError(f"The entry {text!r} must be a word or a phrase, like 'on strike' or 'picket*'.")
    return elements


def parse_pattern(text: str, slot: str = "{") -> Pattern:
    """In an entry to ignore, the trigger takes the place of the slot."""
    elements = _elements(text)
    slots = [at for at, element in enumerate(elements) if element.startswith(slot)]
    if slots not in ([0], [len(elements) - 1]) or not set(elements) - {GAP, elements[slots[0]]}:
        example = "{} were arrested" if slot == "{" else f"planned ... {slot}"
        raise StoryjudgeError(f"The entry {text!r} must be words with one slot at an end, like {example!r}.")
    step = 1 if slots == [0] else -1
    return Pattern(elements[::step][1:], step)


def is_word(element: str, word: str) -> bool:
    return word.startswith(element[:-1]) if element.endswith("*") else word == element


def find_phrases(phrases: Iterable[tuple[Phrase, str]], words: Sequence[str]) -> Iterator[tuple[range, str]]:
    """Where each phrase stands, with its class. A longer one hides those that it overlaps."""
    taken: set[int] = set()
    joined = " ".join(words)
    for phrase, category in sorted(phrases, key=lambda pair: -len(pair[0])):
        for start in range(len(words) - len(phrase) + 1) if phrase[0].rstrip("*") in joined else ():
            places = range(start, start + len(phrase))
            if all(map(is_word, phrase, words[start : places.stop])) and taken.isdisjoint(places):
                taken.update(places)
                yield places, category
