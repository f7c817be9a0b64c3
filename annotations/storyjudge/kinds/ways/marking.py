"""Marking spans in an article."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from random import Random
from typing import TYPE_CHECKING

from storyjudge.kinds.base import Kind, ReadArticles
from storyjudge.kinds.ways.ballots import Ballots
from storyjudge.kinds.ways.checks import answers_by_article
from storyjudge.kinds.ways.entries import Answers, BuiltGold, Entry, SettledItem
from storyjudge.kinds.ways.task import Headlines, Pool, Task
from storyjudge.kinds.ways.variables import Matches
from storyjudge.model.answers import NO_ANSWER, Answer, Span
from storyjudge.model.coverage import Coverage, Gold
from storyjudge.model.fields import Field, Record
from storyjudge.model.items import Item
from storyjudge_engine.records import Article, Candidate

if TYPE_CHECKING:
    from storyjudge.measures.resampling import Resampler


class MarkingTask(Task):
    way = guide = "marking"
    explanation = "Marking: select spans in each article"
    takes_questions = fits_a_workbook = False

    @property
    def fields(self) -> Sequence[Field]:
        return self.kind.mark_fields

    @property
    def gives_labels(self) -> bool:
        return False

    @property
    def starts_from_runs(self) -> bool:
        return self.setup.proposals if self.kind.scheme else bool(self.setup.runs)

    def make_items(self, pool: Pool) -> list[Item]:
        return self._items(pool, pool.sampled_articles())

    def _items(self, pool: Pool, ids: Sequence[str]) -> list[Item]:
        claims = claims_by_article(chain.from_iterable(pool.runs))
        items = []
        for article in pool.read(ids):
            marks = [mark.to_json() for mark in marks_in(self.kind, article, claims.get(article.id, ()))]
            items.append(Item(article.id, (article.id,), {"spans": marks}, article.headline))
        return items

    def check_items(self, pool: Pool, gold: Gold, count: int, real: Sequence[Item], random: Random) -> list[Item]:
        answers = answers_by_article(gold, count, real, random)
        known = {one.id: marks_in(self.kind, one, answers[one.id]) for one in pool.read(list(answers))}
        return [replace(item, expected=Answer(spans=known[item.id])) for item in self._items(pool, list(known))]

    def passes_check(self, item: Item, answer: Answer) -> bool:
        return self.distance(item, self.upgraded(item.expected or NO_ANSWER), answer) == 0

    def proposal(self, item: Item) -> Answer:
        return self.upgraded(Answer(spans=tuple(map(Span.from_json, item.fields.get("spans", ())))))

    def _details(self, item: Item, given: Answer, read: ReadArticles | None) -> Answer:
        article = next(iter(read(item.article_ids)), None) if read else None
        marks = {}
        for span in (self.proposal(item).spans or ()) if given.spans is None else given.spans:
            if not 0 <= span.start < span.end:
                raise ValueError(f"{span.start}-{span.end} is not a span of the title or the text")
            if unknown := span.values.keys() - {field.name for field in self.fields}:
                raise ValueError(f"a mark has no field {min(unknown)!r}")
            mark = replace(span, values=self.kind.mark_values(span.values))
            marks[span.key] = mark.quoted(article) if article else mark
        return Answer(spans=tuple(marks[key] for key in sorted(marks)))

    def _details_in_words(self, item: Item | None, answer: Answer, headlines: Headlines) -> Iterable[str]:
        return [f"“{span.surface}” {self.kind.in_words(span.values)}".strip() for span in answer.spans or ()] or [
            "No marks"
        ]

    def entries(self, item: Item, answers: Answers) -> list[Entry]:
        marks = {judge: {span.key: span for span in answer.spans or ()} for judge, answer in answers.items()}
        everyones = {key: span for own in marks.values() for key, span in own.items()}
        entries = []
        for key, span in sorted(everyones.items()):
            said = {judge: own[key].values if key in own else None for judge, own in marks.items()}
            entries.append(Entry(key, said, f"“{span.surface}” at {span.start}", ("marked", "not marked"), span=span))
        return entries

    def from_entries(self, kept: Sequence[tuple[Entry, Record]]) -> Answer:
        return Answer(spans=tuple(replace(entry.span, values=values) for entry, values in kept if entry.span))

    def add_to_gold(self, gold: BuiltGold, settled: Sequence[SettledItem]) -> None:
        """An article with a mark left open is left out: a gold that lacked the mark would call it wrong."""
        marked = {
            one.item.id: [
                (replace(mark.entry.span, values=mark.values), {"decided": mark.how})
                for mark in one.entries
                if mark.is_there and mark.entry.span
            ]
            for one in settled
            if all(mark.is_there is not None for mark in one.entries)
        }
        gold.candidates, gold.coverage = self.kind.from_marks(marked), Coverage(list(marked))


class MarkingBallots(Ballots):
    def matches(self, resampler: "Resampler") -> Matches:
        from storyjudge.kinds.ways.matching import marking_agreement

        return marking_agreement(self.by_item, resampler)


def claims_by_article(claims: Iterable[Candidate]) -> dict[str, list[Candidate]]:
    found: dict[str, list[Candidate]] = {}
    for claim in claims:
        for article in claim.article_ids:
            found.setdefault(article, []).append(claim)
    return found


def marks_in(kind: Kind, article: Article, claims: Iterable[Candidate]) -> tuple[Span, ...]:
    marks = {mark.key: mark for claim in claims for mark in kind.to_marks(article, claim)}
    return tuple(marks[key] for key in sorted(marks))
