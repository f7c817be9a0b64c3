"""Correcting a claim's fields, and adding what the system missed."""

from collections.abc import Iterable, Iterator, Sequence

from storyjudge.kinds.base import ARTICLE_IDS, ReadArticles
from storyjudge.kinds.ways.entries import Answers, Entry, aligned
from storyjudge.kinds.ways.task import Headlines, Task
from storyjudge.model.answers import Answer
from storyjudge.model.fields import Field, Record
from storyjudge.model.items import Item
from storyjudge.model.wording import counted

_SAME_RECORD = 0.5  # Two added records that are this alike are about one thing.


class FormTask(Task):
    way = guide = "form"
    explanation = "Form: confirm or correct each field"
    takes_blanks = True
    fits_a_workbook = False

    @property
    def fields(self) -> Sequence[Field]:
        return self.kind.editable_fields

    @property
    def gives_labels(self) -> bool:
        return False

    @property
    def starts_from_runs(self) -> bool:
        return bool(self.setup.runs)

    @property
    def cites_articles(self) -> bool:
        return self.kind.splits_by_articles

    def _also_takes(self) -> Iterable[str]:
        return [ARTICLE_IDS.name] if self.cites_articles else []

    def _filled_in(self, item: Item, record: Record) -> Record:
        return {**self.kind.filled_in(record), **self._citation(item, record)}

    def _citation(self, item: Item, record: Record) -> Record:
        """A record names its articles only if they are fewer than the item's."""
        if not self.cites_articles or ARTICLE_IDS.name not in record:
            return {}
        cited = set(ARTICLE_IDS.parse(record[ARTICLE_IDS.name]))
        if not cited or not cited <= set(item.article_ids):
            raise ValueError("each event needs at least one of the item's own articles, and no others")
        kept = [article for article in item.article_ids if article in cited]
        return {ARTICLE_IDS.name: kept} if len(kept) < len(item.article_ids) else {}

    def _comparable(self, item: Item, answers: Answers) -> Answers:
        """If any record names its articles, then so does every one."""
        if not any(ARTICLE_IDS.name in record for answer in answers.values() for record in answer.records()):
            return answers

        def citing(record: Record) -> Record:
            return record and {ARTICLE_IDS.name: list(item.article_ids), **record}

        return {judge: answer.with_records(citing) for judge, answer in answers.items()}

    def _record_in_words(self, record: Record) -> str:
        cited = record.get(ARTICLE_IDS.name)
        return self.kind.in_words(record) + (f" (in {counted(len(cited), 'article')})" if cited else "")

    def proposal(self, item: Item) -> Answer:
        values = {field.name: item.fields.get(field.name, field.parse(None)) for field in self.fields}
        return Answer(values=values, missed=())

    def _details(self, item: Item, given: Answer, read: ReadArticles | None) -> Answer:
        missed = tuple(self._filled_in(item, record) for record in given.missed or ())
        if self.rejects(given):
            return Answer(missed=missed)
        return Answer(values=self._filled_in(item, {**item.fields, **given.values}), missed=missed)

    def _details_in_words(self, item: Item | None, answer: Answer, headlines: Headlines) -> Iterator[str]:
        yield self._record_in_words(answer.values)
        if answer.missed:
            yield f"{len(answer.missed)} missed"

    def entries(self, item: Item, answers: Answers) -> list[Entry]:
        answers = self._comparable(item, answers)
        entries = [Entry("claim", {judge: answer.values for judge, answer in answers.items() if answer.values})]
        added = {judge: answer.missed for judge, answer in answers.items() if answer.missed is not None}
        for number, said in enumerate(aligned(self.compared_fields, added, _SAME_RECORD), 1):
            entries.append(Entry(number, said, f"Missed {number}", ("added", "not added")))
        return entries

    def from_entries(self, kept: Sequence[tuple[Entry, Record]]) -> Answer:
        claim = next((record for entry, record in kept if not entry.words), {})
        return Answer(values=claim, missed=tuple(record for entry, record in kept if entry.words))
