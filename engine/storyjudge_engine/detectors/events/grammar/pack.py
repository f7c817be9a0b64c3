"""Loads a language pack, with what a project adds to it."""

import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

from storyjudge_engine.detectors.events.grammar.lexicon import Classes, Lexicon, Spelling
from storyjudge_engine.detectors.events.grammar.patterns import FILLERS, Pattern, Patterns, parse
from storyjudge_engine.detectors.events.taxonomy import EVENTS_FOLDER, PEOPLE, TYPES
from storyjudge_engine.errors import StoryjudgeError

PACKS_FOLDER = EVENTS_FOLDER / "packs"
RELIABILITY = {"sure": 1.0, "likely": 0.7, "weak": 0.4}
_CUES = """death homicide mourning injury survival suicide addition hospital court weapon opinion fiction animal
    future separate threat memory illness sport"""
CUES = tuple(_CUES.split())
HALVES = ("what", "happens")  # The lists of a pair, such as "bus" and "overturns".
LINKS = ("recall", "apart", "weak")
_LINKING_MARKS = {**dict.fromkeys(";؛", "apart"), **dict.fromkeys(",،", "weak")}
# The parts of a country or region: each direction, as steps to the north and to the east, and its capital.
DIRECTIONS = {
    "north": (1, 0),
    "north-east": (1, 1),
    "east": (0, 1),
    "south-east": (-1, 1),
    "south": (-1, 0),
    "south-west": (-1, -1),
    "west": (0, -1),
    "north-west": (1, -1),
}
CAPITAL = "capital"
NO_TYPE = "none"  # Lists the idioms that hide a type's word, such as "heart attack".
# The classes that the code gives to units or reads from them. A pack may use them without listing words.
_BUILT_IN = """start end word name number year digits comma colon dash open close punct one many person people weapons
    targets counted bare guess described joined weekday month day filler several plus negation unreal past total said
    relative daypart determiner definite other weapon target barrier natural ordinal capital anaphor approx of faction
    affiliated preposition reflexive toll denial"""


class Addition(NamedTuple):
    """A project's own word or pattern."""

    category: str
    entry: str


@cache
def pack_languages() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in PACKS_FOLDER.glob("*.toml")))


@lru_cache(16)
def load_pack(lang: str, additions: tuple[Addition, ...] = ()) -> "Pack":
    return Pack(lang, (PACKS_FOLDER / f"{lang}.toml").read_text(encoding="utf-8"), additions)


def entries(listed: str) -> list[str]:
    return [entry for piece in listed.split(",") if (entry := " ".join(piece.split()))]


class Pack:
    """All that is particular to a language. The README among the packs describes the file."""

    def __init__(self, lang: str, source: str, additions: Sequence[Addition] = ()) -> None:
        data = tomllib.loads(source)
        writing = data.get("writing", {})
        self.lang = lang
        self.fingerprint = blake2b(repr((source, list(additions))).encode(), digest_size=8).hexdigest()
        self.spelling = Spelling(writing.get("fold", {}))
        self.head_first: bool = writing.get("head") == "first"
        self.month_first: bool = writing.get("month_first", False)
        self.spelled_numbers: str | None = writing.get("spelled_numbers")
        self.abbreviations, self.prefixes, self.suffixes = (
            tuple(map(self.spelling.normal, entries(writing.get(key, ""))))
            for key in ("abbreviations", "prefixes", "suffixes")
        )
        self.words = Lexicon(self.spelling)  # Its phrases become single units.
        self.signals = Lexicon(self.spelling)  # Types and cues, which leave the units as they are.
        self.links = Lexicon(self.spelling)  # Words that may open a clause.
        self.parts = Lexicon(self.spelling)  # Words for a part of a country or region.
        self.themes = Lexicon(self.spelling)  # Only for learning a team's own types.
        self._sets: dict[str, str] = data.get("sets", {})
        self.word_classes = {*data.get("words", {}), "weapon", "target"}
        built = (name for stage in data.get("groups", []) for label in stage for name in label.split())
        self._classes = {*_BUILT_IN.split(), *self.word_classes, *built}
        self._add_words(data)
        for mark, kind in _LINKING_MARKS.items():
            self.links.add(mark, kind)
        self.stages = [
            Patterns([self._pattern(text, label) for label, texts in stage.items() for text in texts])
            for stage in data.get("groups", [])
        ]
        listed = [(label, text) for label in ("ignore", *RELIABILITY) for text in data["patterns"].get(label, [])]
        patterns = [self._pattern(text, label) for label, text in listed]
        own = [pattern for addition in additions if (pattern := self._add(addition))]
        self.own_patterns = frozenset(pattern.text for pattern in own)
        # A project's patterns come before the pack's, but after its figures of speech.
        ignored = sum(pattern.label == "ignore" for pattern in patterns)
        self.roles = Patterns([*patterns[:ignored], *own, *patterns[ignored:]])
        self.triggers: Classes = _triggers([*own, *patterns[ignored:]], self.stages)

    def _add_words(self, data: dict[str, Any]) -> None:
        for section in ("words", "people", "types", "cues", "clauses", "parts", "themes"):
            for category, listed in data.get(section, {}).items():
                for entry in entries(listed):
                    with self._blaming(entry):
                        self._add_word(section, category, entry)
        for name, halves in data.get("pairs", {}).items():
            for half, listed in halves.items():
                for entry in entries(listed):
                    with self._blaming(entry):
                        if name not in TYPES or half not in HALVES:
                            raise ValueError(f"[pairs] has no list {name}.{half}")
                        self.signals.add(entry, f"{half}={name}")
        calendar = data.get("calendar", {})
        numbered = [
            *((listed, "number", value) for listed, value in data.get("numbers", {}).items()),
            *((listed, "ordinal", value) for listed, value in data.get("ordinals", {}).items()),
            *((listed, "weekday", place) for place, listed in enumerate(calendar.get("weekdays", []))),
            *((listed, "month", place + 1) for place, listed in enumerate(calendar.get("months", []))),
            *((listed, "day", offset) for listed, offset in calendar.get("days", {}).items()),
        ]
        for listed, name, value in numbered:
            for entry in entries(listed):
                with self._blaming(entry):
                    self.words.add(entry, name, f"{name}={value}")

    def _add_word(self, section: str, category: str, entry: str) -> None:
        if section == "words":
            self.words.add(entry, category)
        elif section == "people" and category == "faction":  # An armed group with a name of its own.
            self._add_word(section, "armed group", entry)
            self.words.add(entry, category)
        elif section == "people" and category in PEOPLE:
            classes = [name.replace(" ", "_") for name in (category, *PEOPLE.ancestors(category))]
            classes.append(f"concept={category}")
            singular, slash, plural = (part.strip() for part in entry.partition("/"))
            if singular:
                self.words.add(singular, *classes, *(["one"] if slash else []))
            if plural:
                self.words.add(singular + plural[1:] if plural[0] == "+" else plural, *classes, "many")
        elif section == "types" and (category in TYPES or category == NO_TYPE):
            self.signals.add(entry.removesuffix("?"), f"{'hint' if entry.endswith('?') else 'type'}={category}")
        elif section == "cues" and category in CUES:
            self.signals.add(entry, f"cue={category}")
        elif section == "clauses" and category in LINKS:
            self.links.add(entry, category)
        elif section == "parts" and category in (*DIRECTIONS, CAPITAL):
            self.parts.add(entry, category)
        elif section == "themes":
            self.themes.add(entry, category)
        else:
            raise ValueError(f"[{section}] has no category {category!r}")

    def _add(self, addition: Addition) -> Pattern | None:
        category, entry = addition
        with self._blaming(entry, "lexicon"):
            if category in FILLERS and ("{" in entry or category not in self.word_classes):
                pattern = parse(entry.replace("{}", f"{{{category}}}"), "likely", self._resolve)
                if not any(category in element.roles for element in pattern.elements):
                    raise ValueError(f"a pattern for {category} needs the slot {{{category}}}")
                return pattern
            if category == "ignore":
                return parse(entry, "ignore", self._resolve)
            if category in self.word_classes:
                self._add_word("words", category, entry)
            elif category in PEOPLE or category in TYPES or category == NO_TYPE:
                self._add_word("people" if category in PEOPLE else "types", category, entry)
            else:
                known = sorted({*FILLERS, *self.word_classes, *PEOPLE.parents, *TYPES.parents, "person", "ignore"})
                raise ValueError(f"no category is called {category!r}; choose from {', '.join(known)}")
        return None

    def _pattern(self, text: str, label: str) -> Pattern:
        with self._blaming(text):
            return parse(text, label, self._resolve)

    def _resolve(self, name: str) -> Classes:
        if not name.startswith("@"):
            self.words.add(name, f"={name}")
            return frozenset([f"={name}"])
        name = name[1:]
        if name in self._sets:
            return frozenset().union(*map(self._resolve, self._sets[name].split()))
        if name not in self._classes and name.replace("_", " ") not in PEOPLE:
            raise ValueError(f"no class is called @{name}")
        return frozenset([name])

    @contextmanager
    def _blaming(self, entry: str, owner: str = "pack") -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise StoryjudgeError(f"The {owner} entry {entry!r} ({self.lang}) cannot be used: {error}.") from None


def _triggers(patterns: Sequence[Pattern], stages: Sequence[Patterns]) -> Classes:
    """The classes of which a sentence needs one for any of the patterns to match."""
    needed = frozenset().union(*map(_last_in_focus, patterns))
    # Groups do not exist yet when triggers are looked for, so the words that they are built on stand in.
    nouns = {"people": "person", "weapons": "weapon", "targets": "target"}
    builders = (one for stage in stages for one in stage.patterns if needed & {*one.label.split()} - nouns.keys())
    return frozenset(nouns.get(name, name) for name in needed).union(*map(_last_in_focus, builders))


def _last_in_focus(pattern: Pattern) -> Classes:
    needed = [e.test.classes for e in pattern.elements if e.in_focus and e.required and not e.test.negated]
    return needed[-1] if needed else frozenset(["start"])
