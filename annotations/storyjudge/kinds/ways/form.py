"""Correcting a claim's fields, and adding what the system missed."""

from collections.abc import Iterator, Sequence

from storyjudge.kinds.base import ReadArticles
from storyjudge.kinds.ways.entries import Answers, Entry, aligned
from storyjudge.kinds.ways.task import Headlines, Task
from storyjudge.model.answers import Answer
from storyjudge.model.fields import Field
from storyjudge.model.items import Item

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

    def proposal(self, item: Item) -> Answer:
        values = {field.name: item.fields.get(field.name, field.parse(None)) for field in self.fields}
        return Answer(values=values, missed=())

    def _details(self, item: Item, given: Answer, read: ReadArticles | None) -> Answer:
        missed = tuple(map(self.kind.filled_in, given.missed or ()))
        if self.rejects(given):
            return Answer(missed=missed)
        return Answer(values=self.kind.filled_in({**item.fields, **given.values}), missed=missed)

    def _details_in_words(self, item: Item | None, answer: Answer, headlines: Headlines) -> Iterator[str]:
        yield self.kind.in_words(answer.values)
        if answer.missed:
            yield f"{len(answer.missed)} missed"

    def entries(self, item: Item, answers: Answers) -> list[Entry]:
        entries = [Entry("claim", {judge: answer.values for judge, answer in answers.items() if answer.values})]
        added = {judge: answer.missed for judge, answer in answers.items() if answer.missed is not None}
        for number, said in enumerate(aligned(self.fields, added, _SAME_RECORD), 1):
            entries.append(Entry(number, said, f"Missed {number}", ("added", "not added")))
        return entries
