"""The things in an item that judges each speak about, lined up so that their answers can be compared and counted."""

import dataclasses
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from storyjudge.kinds.base import ARTICLE_IDS, Kind
from storyjudge.measures.rules import Rule
from storyjudge.measures.similarity import field_similarity, record_similarity
from storyjudge.model.answers import Answer, Span
from storyjudge.model.coverage import Coverage
from storyjudge.model.fields import POINT, Field, Record, Value, has_point, is_blank, join_entries
from storyjudge.model.items import Item
from storyjudge.model.judgments import Judgment
from storyjudge.model.wording import counted
from storyjudge_engine.records import Candidate

Answers = Mapping[str, Answer]  # By judge.
ByItem = Mapping[str, Mapping[str, Judgment]]  # Standing answers, by item and then by judge.


class Entry(NamedTuple):
    """A claim, an added record, a mark, or an article of a story."""

    key: Hashable
    said: Mapping[str, Record | None]  # Each judge's values, or None if they say that it is not there.
    label: str = ""
    words: tuple[str, str] | None = None  # For there and not there. None if that is not in question.
    article: str | None = None
    span: Span | None = None

    def values_of(self, field: Field) -> dict[str, Value]:
        """By judge, of those who were asked for the field."""
        return {judge: said[field.name] for judge, said in self.said.items() if said and field.name in said}


def aligned(
    fields: Sequence[Field], lists: Mapping[str, Sequence[Record]], least: float
) -> list[dict[str, Record | None]]:
    """Line up several judges' records, the most alike first. Those less alike than `least` stay apart."""
    lines: list[dict[str, Record | None]] = []
    firsts: list[Record] = []
    for judge, records in lists.items():
        pairs = (
            (record_similarity(fields, first, record), line, at)
            for line, first in enumerate(firsts)
            for at, record in enumerate(records)
        )
        free = set(range(len(records)))
        for similarity, line, at in sorted(pairs, key=lambda pair: -pair[0]):
            if similarity >= least and at in free and lines[line][judge] is None:
                lines[line][judge] = records[at]
                free.remove(at)
        for at in sorted(free):
            lines.append(dict.fromkeys(lists) | {judge: records[at]})
            firsts.append(records[at])
    return lines


class Aspect(NamedTuple):
    """One line of a side-by-side view: what it is about, and what each answer says of it."""

    label: str
    cells: list[str]  # Empty where an answer does not say.
    disputed: bool
    article: str | None = None
    key: Hashable = None  # Lines with one key are settled together. None if only the whole answer can be taken.
    span: Span | None = None
    points: Sequence[Record | None] = ()  # For each cell, if the line is about a point on the map.


def aspect_key(entry: Entry, field: Field | None = None) -> Hashable:
    """Without a field, for whether the entry is there. A place's name and its point go together."""
    return entry.key, field and ("place" if field in POINT else field.name)


def aspects_of(
    entry: Entry, fields: Sequence[Field], judges: Sequence[str], label: str, headlines: Mapping[str, str]
) -> Iterator[Aspect]:
    if entry.words:
        there = {judge: said is not None for judge, said in entry.said.items()}
        cells = [entry.words[0 if there[judge] else 1] if judge in there else "" for judge in judges]
        yield Aspect(label, cells, len(set(there.values())) > 1, entry.article, aspect_key(entry), entry.span)
    latitude, longitude = POINT
    for field in fields:
        values = entry.values_of(field)
        if field == longitude or all(map(is_blank, values.values())):
            continue
        name, shown = field.label, {judge: field.show(value) for judge, value in values.items()}
        differ = any(not field.matches(*pair) for pair in combinations(values.values(), 2))
        points: list[Record | None] = []
        if field == ARTICLE_IDS:
            shown = _citations_in_words(values, headlines)
        elif field == latitude:  # Half a point means nothing, so one line has both.
            located = {judge: said for judge, said in entry.said.items() if said and has_point(said)}
            shown |= {judge: f"{said['lat']}, {said['lon']}" for judge, said in located.items()}
            name, differ, points = "Point", len(set(shown.values())) > 1, list(map(located.get, judges))
        cells = [shown[judge] or "–" if judge in shown else "" for judge in judges]
        caption = f"{label}: {name}" if label else name
        yield Aspect(caption, cells, differ, entry.article, aspect_key(entry, field), entry.span, points)


def _citations_in_words(cited: Mapping[str, Sequence[str]], headlines: Mapping[str, str]) -> dict[str, str]:
    """By judge. Where they differ, only the articles that they differ on are named."""
    anyones = dict.fromkeys(article for ids in cited.values() for article in ids)
    contested = [article for article in anyones if not all(article in ids for ids in cited.values())]
    said = {}
    for judge, ids in cited.items():
        kept = join_entries(headlines.get(one, one) for one in contested or ids if one in ids)
        left_out = join_entries(headlines.get(one, one) for one in contested if one not in ids)
        said[judge] = ". ".join(f"{word} {names}" for word, names in (("With", kept), ("Without", left_out)) if names)
    return said


def differences(entry: Entry, fields: Sequence[Field]) -> Iterator[float]:
    """From 0 to 1, for each thing that both of two judges say about the entry."""
    if len(entry.said) < 2:
        return
    one, other = entry.said.values()
    if entry.words:
        yield float((one is None) != (other is None))
    for field in fields:
        if len(values := entry.values_of(field)) == 2:
            yield 1 - field_similarity(field, *values.values())


class Settled(NamedTuple):
    """An entry after the vote. Its values lack the fields that were left open."""

    entry: Entry
    is_there: bool | None  # None if that was left open.
    values: Record
    how: str


class SettledItem(NamedTuple):
    item: Item
    accepted: bool
    is_ruled: bool
    how: str
    entries: list[Settled]
    labels: Mapping[str, str]  # The answers to the task's other questions, by their texts.

    def candidate(self, record: Record, how: str = "") -> Candidate:
        values = dict(record)
        cited = tuple(values.pop(ARTICLE_IDS.name, None) or self.item.article_ids)
        return Candidate(cited, values, None, {"decided": how or self.how, **self.labels})


@dataclass
class BuiltGold:
    kind: Kind
    rule: Rule
    candidates: list[Candidate] = dataclasses.field(default_factory=list)
    coverage: Coverage = dataclasses.field(default_factory=Coverage)
    undecided: set[str] = dataclasses.field(default_factory=set)  # Items that the rule left open, in whole or in part.


class Basis(NamedTuple):
    """How much of a gold is weakly supported."""

    noun: str  # What is counted.
    total: int
    one_vote: int
    open: int
    unfinished: Sequence[str] | None  # Judges. None if anyone may judge any item, so that nobody has a share.
    lacking: int  # How many suffer from that.
    lack: str = "An answer is still due on"

    def sentences(self) -> list[str]:
        def part(count: int) -> str:
            return f"{count:,} of {counted(self.total, self.noun)} ({count / max(1, self.total):.0%})"

        said = [f"One vote alone decides {part(self.one_vote)}." if self.one_vote else "Nothing rests on one vote."]
        if self.unfinished:
            said.append(f"Not finished: {', '.join(self.unfinished)}. {self.lack} {part(self.lacking)}.")
        elif self.unfinished is not None:
            said.append("No judge has work left.")
        if self.open:
            said.append(
                f"Disputes are open on {part(self.open)}. "
                "Until they are settled, a run gets the mean of its scores by each side."
            )
        else:
            said.append("No dispute is open.")
        return said
