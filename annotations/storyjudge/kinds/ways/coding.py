"""Filling in a scheme's form: once for an article, or once for each event in some articles."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

from storyjudge.kinds.base import Kind, ReadArticles
from storyjudge.kinds.ways.checks import answers_by_article
from storyjudge.kinds.ways.entries import Answers, BuiltGold, Entry, SettledItem, aligned
from storyjudge.kinds.ways.form import FormTask
from storyjudge.kinds.ways.task import Headlines, Pool
from storyjudge.model.answers import NO_ANSWER, Answer
from storyjudge.model.coverage import Coverage, Gold
from storyjudge.model.fields import Count, Field, Record, Value
from storyjudge.model.items import Item
from storyjudge.model.judgments import Judgment
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate


class CodingTask(FormTask):
    explanation = "Form: fill in the scheme for each article"
    guide = "coding"
    fits_a_workbook = True

    @classmethod
    def suits(cls, kind: Kind) -> bool:
        return kind.scheme is not None and kind.scheme.unit == "article"

    @property
    def starts_from_runs(self) -> bool:
        return self.setup.proposals

    def make_items(self, pool: Pool) -> list[Item]:
        chosen = pool.sampled_candidates([self._forms(run) for run in pool.runs])
        return [self._item(pool, form) for form in chosen]

    def _forms(self, run: Sequence[Candidate]) -> list[Candidate]:
        """One for each item, with what is proposed for it."""
        return [Candidate((article,), found.fields, found.score) for found in run for article in found.article_ids]

    def _item(self, pool: Pool, form: Candidate) -> Item:
        shown = pool.item(Candidate(form.article_ids))
        return replace(shown, fields=form.fields, evidence=())

    def check_items(self, pool: Pool, gold: Gold, count: int, real: Sequence[Item], random: Random) -> list[Item]:
        proposed = {form.article_ids: form for run in pool.runs for form in self._forms(run)}
        return [
            replace(self._item(pool, proposed.get((article,), Candidate((article,)))), expected=self._known(answers))
            for article, answers in answers_by_article(gold, count, real, random).items()
        ]

    def _known(self, answers: Sequence[Candidate]) -> Answer:
        if answers:
            return Answer(values=self._checkable(answers[0].fields))
        return Answer(
            {question.id: question.option_for(accepts=False).id for question in self.questions[:1] if self.accepting}
        )

    def _checkable(self, record: Record) -> Record:
        """Right answers in free text may be worded in many ways, so fields with labels are checked if there are any."""
        fields = [field for field in self.fields if field.options] or self.fields
        return {field.name: record[field.name] for field in fields if field.name in record}

    def passes_check(self, item: Item, answer: Answer) -> bool:
        known = item.expected or NO_ANSWER
        wrongly_rejected = self.rejects(answer) and bool(known.records())
        return not wrongly_rejected and self.distance(item, self.upgraded(known), answer) == 0

    def proposal(self, item: Item) -> Answer:
        return Answer(values=super().proposal(replace(item, fields=self.kind.upgraded(item.fields))).values)

    def _details(self, item: Item, given: Answer, read: ReadArticles | None) -> Answer:
        if self.rejects(given):
            return NO_ANSWER
        return Answer(values=self.kind.filled_in({**self.proposal(item).values, **given.values}))

    def add_to_gold(self, gold: BuiltGold, settled: Sequence[SettledItem]) -> None:
        """Articles in which something was left open are not said to hold nothing else."""
        read: list[str] = []
        for one in settled:
            entries = one.entries if one.accepted else []
            gold.candidates += [one.candidate(entry.values, entry.how) for entry in entries if entry.is_there]
            if all(entry.is_there is not None for entry in entries):
                read += one.item.article_ids
        gold.coverage = Coverage(list(dict.fromkeys(read)))


class EventCodingTask(CodingTask):
    explanation = "Form: record each event in the articles"
    guide = "events"
    fits_a_workbook = False

    @classmethod
    def suits(cls, kind: Kind) -> bool:
        return kind.scheme is not None and kind.scheme.unit == "event"

    @property
    def can_be_screened(self) -> bool:
        return True

    def is_wanted(self, answer: Answer) -> bool:
        return bool(answer.events)

    def _forms(self, run: Sequence[Candidate]) -> list[Candidate]:
        """Events that cite the same articles are on one form."""
        events: dict[tuple[str, ...], list[Record]] = {}
        for found in run:
            events.setdefault(tuple(sorted(found.article_ids)), []).extend([found.fields] if found.fields else [])
        return [Candidate(ids, {"events": records} if records else {}) for ids, records in events.items()]

    def _known(self, answers: Sequence[Candidate]) -> Answer:
        return Answer(events=tuple(self._checkable(answer.fields) for answer in answers))

    def proposal(self, item: Item) -> Answer:
        return Answer(events=tuple(map(self.kind.upgraded, item.fields.get("events", ()))))

    def _also_takes(self) -> Iterable[str]:
        return ("missed", *super()._also_takes(), *(field.name for field in self.fields))

    def _details(self, item: Item, given: Answer, read: ReadArticles | None) -> Answer:
        """Fields given by themselves are those of the first event."""
        if self.rejects(given):
            return NO_ANSWER
        events = list((self.proposal(item).events or ()) if given.events is None else given.events)
        if given.values:
            events[:1] = [{**(events[0] if events else {}), **given.values}]
        events += given.missed or ()
        if not events and given.events is None and any(field.required for field in self.fields):
            raise ValueError("give the event's fields, or events=[] if there is none")
        return Answer(events=tuple(self._filled_in(item, event) for event in events))

    def check(self, row: Judgment, items: Mapping[str, Item]) -> None:
        super().check(row, items)
        try:
            for event in row.answer.events or ():
                self._citation(items[row.item], event)
        except ValueError as error:
            raise StoryjudgeError(f"In it, {error}.") from None

    def _details_in_words(self, item: Item | None, answer: Answer, headlines: Headlines) -> Iterator[str]:
        if answer.events is not None:
            yield " | ".join(self._record_in_words(event) or "An event" for event in answer.events) or "No event"

    def table_rows(self, item: Item, answer: Answer) -> Iterator[Record]:
        return iter([{"record": "No event"}]) if answer.events == () else super().table_rows(item, answer)

    def entries(self, item: Item, answers: Answers) -> list[Entry]:
        answers = self._comparable(item, answers)
        lists = {judge: answer.events for judge, answer in answers.items() if answer.events is not None}
        return [
            Entry(number, said, f"Event {number}", ("recorded", "not recorded"))
            for number, said in enumerate(aligned(self.compared_fields, lists, least=0), 1)
        ]

    def from_entries(self, kept: Sequence[tuple[Entry, Record]]) -> Answer:
        return Answer(events=tuple(record for _, record in kept))

    @property
    def presence_field(self) -> Field:
        return Count("events", "Number of events")

    def presence(self, item: Item, answers: Answers) -> Iterator[tuple[Hashable, str, Value]]:
        return (("events", judge, len(answer.events or ())) for judge, answer in answers.items())
