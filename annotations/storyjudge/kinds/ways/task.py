"""What every task can do. Each way of judging is a subclass, and the defaults suit a plain verdict."""

import dataclasses
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import ClassVar, Protocol

from storyjudge.formats.annotation import LABEL
from storyjudge.formats.judgments import Rating
from storyjudge.kinds.base import ARTICLE_IDS, Kind, ReadArticles
from storyjudge.kinds.ways.checks import known_verdicts, look_alikes
from storyjudge.kinds.ways.entries import Answers, Aspect, BuiltGold, Entry, SettledItem, aspects_of, differences
from storyjudge.model.answers import NO_ANSWER, Answer, as_answer
from storyjudge.model.course import Course
from storyjudge.model.coverage import Coverage, Gold
from storyjudge.model.fields import Field, Record, Value
from storyjudge.model.items import Item, Setup
from storyjudge.model.judgments import NOT_OFFERED, Judgment
from storyjudge.model.labels import Spellings, label_key
from storyjudge.model.model_marks import ModelMark, models_among
from storyjudge.model.questions import Question
from storyjudge.model.wording import choices, counted
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate
from storyjudge_resources import FOLDER

Headlines = Callable[[Sequence[str]], str]  # Names some articles in words.


class Pool(Protocol):
    """What a new task can make its items from."""

    @property
    def runs(self) -> Sequence[Sequence[Candidate]]: ...

    def sampled_candidates(self, runs: Sequence[Sequence[Candidate]]) -> Iterable[Candidate]:
        """With blank ones for the articles that no run has, if there are no runs or the plan asks for those."""

    def sampled_articles(self, among: Container[str] | None = None) -> list[str]: ...

    def item(self, candidate: Candidate) -> Item: ...

    def articles_to_audit(self) -> list[str]: ...

    def audit_items(self, task: "Task", blocks: int) -> list[Item]: ...

    @property
    def read(self) -> ReadArticles: ...


@dataclass(frozen=True)
class Task:
    way: ClassVar[str] = "verdict"
    explanation: ClassVar[str] = "Verdict: answer questions about each"
    guide: ClassVar[str] = "verdict"  # The name of its default guidelines.
    takes_questions: ClassVar[bool] = True
    takes_blanks: ClassVar[bool] = False  # Whether an article in which no run found anything can be an item.
    is_item_by_item: ClassVar[bool] = True  # Else an answer is a step, and items cannot be shared out or reused.
    fits_a_workbook: ClassVar[bool] = True  # Whether an answer is one row of cells.
    estimates_scores: ClassVar[bool] = False  # Whether it is an audit.
    is_register: ClassVar[bool] = False  # Then it is not blind, and has its own commands and screen.
    label_name: ClassVar[str] = LABEL  # What other tools' files call its first question.

    id: str
    name: str
    kind: Kind
    judges: tuple[str, ...] = ()  # If empty, anyone may judge.
    seed: int = 0
    created: str = ""
    setup: Setup = dataclasses.field(default_factory=Setup)
    revision: int = 0
    questions: tuple[Question, ...] = ()
    guidelines: str = ""
    course: Course = dataclasses.field(default_factory=Course)
    model_marks: tuple[ModelMark, ...] = ()

    @classmethod
    def suits(cls, kind: Kind) -> bool:
        return True

    @classmethod
    def default_guidelines(cls, kind: Kind) -> str:
        own = kind.scheme.guidelines if kind.scheme else ""
        return own or (FOLDER / "guidelines" / f"{cls.guide}.md").read_text(encoding="utf-8")

    @property
    def fields(self) -> Sequence[Field]:
        """What judges say about each entry."""
        return ()

    @property
    def cites_articles(self) -> bool:
        """Whether each record may have `article_ids`: those of the item's articles that report it."""
        return False

    @property
    def compared_fields(self) -> Sequence[Field]:
        """All that judges can differ on in an entry."""
        return (*self.fields, ARTICLE_IDS) if self.cites_articles else self.fields

    @property
    def accepting(self) -> set[str]:
        """The answers to the first question that make a candidate gold. Empty unless it is yes or no."""
        return self.questions[0].accepting if self.questions else set()

    @property
    def gives_labels(self) -> bool:
        """Whether its gold is the answers to its first question, and not candidates of its own kind."""
        return self.kind.is_label or not self.accepting

    @property
    def starts_from_runs(self) -> bool:
        """Whether judges are handed a system's answer to correct, which draws their answers together."""
        return False

    @cached_property
    def all_judges(self) -> tuple[str, ...]:
        """With those who have left."""
        return *self.judges, *self.course.former_judges

    def spellings(self, *others: str) -> Spellings:
        """It gives each judge's name as the task has it today."""
        return Spellings(*others, *self.all_judges, former=self.course.former_names)

    def may_answer(self, judge: str, item: Item) -> bool:
        """Whether an answer from a file can be theirs. Once items have moved, any of the task's judges may have any."""
        allowed = self.all_judges if self.course.reshared else item.judges or self.all_judges
        return not allowed or judge in allowed or self.may_answer_anything(judge)

    @cached_property
    def models(self) -> tuple[str, ...]:
        """The judges that are marked as models."""
        return models_among(self.model_marks)

    def is_model(self, judge: str) -> bool:
        return label_key(judge) in map(label_key, self.models)

    def may_answer_anything(self, judge: str) -> bool:
        """A model needs no share of the items. Its answers stay valid if the mark is taken off."""
        return any(label_key(mark.judge) == label_key(judge) for mark in self.model_marks)

    def question(self, number: int) -> Question:
        """Counting from 1."""
        if not 1 <= number <= len(self.questions):
            raise StoryjudgeError(f"The task {self.name!r} has no question {number}.")
        return self.questions[number - 1]

    def rejects(self, answer: Answer) -> bool:
        """Whether the answer says that the candidate is not real, so that its details do not matter."""
        return bool(self.accepting) and answer.choices.get(self.questions[0].id) not in self.accepting

    @property
    def can_be_screened(self) -> bool:
        return bool(self.accepting)

    def is_wanted(self, answer: Answer) -> bool:
        """In screening, whether the item is one of those that are looked for."""
        return not self.rejects(answer)

    # Items

    def shown_of(self, run: Sequence[Candidate], kind: Kind) -> Sequence[Candidate]:
        """What judges may see of a run of this kind. Under a scheme, that is only its articles, unless asked."""
        if self.kind.scheme and not (self.setup.proposals and kind == self.kind):
            return [Candidate(found.article_ids, score=found.score) for found in run if found.article_ids]
        return run

    def prepared(self, pool: Pool) -> "Task":
        """A new task, with whatever its way settles before it makes its items."""
        if self.setup.plan.get("margin") is not None:
            raise StoryjudgeError("Only an audit has a margin.")
        return self

    def bundle_of(self, item: Item) -> str:
        """The items of one bundle go to the same judges."""
        return item.id

    def size_in_words(self, items: int) -> str:
        return f"{counted(items, 'item')}, judged by {self.way}"

    def make_items(self, pool: Pool) -> list[Item]:
        return list(map(pool.item, pool.sampled_candidates(pool.runs)))

    def joining(self, new: Sequence[Item], old: Sequence[Item]) -> Sequence[Item]:
        """Further items, made to go with those that the task has."""
        return new

    def remnant(self, item: Item, gone: Set[str]) -> Item | None:
        """What takes the place of an unanswered item, when some of its articles are taken out of the project."""
        return None

    def check_items(self, pool: Pool, gold: Gold, count: int, real: Sequence[Item], random: Random) -> list[Item]:
        """Items whose answers a gold knows, and that the task does not have."""
        known = known_verdicts(self.kind, self.question(1), gold.candidates, real, pool.runs, random)
        return [
            replace(pool.item(candidate), expected=Answer({self.questions[0].id: option}))
            for candidate, option in look_alikes(self.kind, known, count, real, random)
        ]

    def passes_check(self, item: Item, answer: Answer) -> bool:
        return item.expected is not None and answer.choices.items() >= item.expected.choices.items()

    # Answers

    def proposal(self, item: Item) -> Answer:
        """What a judge confirms by changing nothing."""
        return NO_ANSWER

    def answer_from(self, labels: Sequence[str], details: Record) -> Answer:
        """From a label for each question, and any other parts as JSON has them."""
        if len(labels) != len(self.questions):
            raise StoryjudgeError(f"Give one label for each of the task's {len(self.questions)} questions.")
        return as_answer(
            {**details, **{one.id: one.option(label).id for one, label in zip(self.questions, labels, strict=True)}}
        )

    def refuse_unknown(self, item: Item, given: Answer) -> None:
        known = {*self.proposal(item).to_json(), *(question.id for question in self.questions), *self._also_takes()}
        if unknown := given.to_json().keys() - known:
            raise StoryjudgeError(f"The task {self.name!r} does not ask for {min(unknown)!r}.")

    def _also_takes(self) -> Iterable[str]:
        return ()

    def complete(self, item: Item, given: Answer, read: ReadArticles | None = None, *, partial: bool = False) -> Answer:
        """A checked, whole answer. What is not given stays as proposed. With `read`, marks are quoted afresh.

        A `partial` answer, as files have them, may leave questions empty.
        """
        chosen = self._chosen(given, partial)
        try:
            return replace(self._details(item, given, read), choices=chosen)
        except (ValueError, TypeError) as error:
            raise StoryjudgeError(f"That answer cannot be saved: {error}.") from None

    def _chosen(self, given: Answer, partial: bool) -> dict[str, str]:
        asked = list(self.questions)
        if partial:  # The verdict cannot be left out, since all else depends on it.
            verdict = self.questions[0] if self.accepting else None
            asked = [question for question in asked if question.id in given.choices or question is verdict]
        for question in asked:
            if not any(option.id == given.choices.get(question.id) for option in question.options):
                raise StoryjudgeError(f"“{question.text}” needs one of its answers.")
        return {question.id: given.choices[question.id] for question in asked}

    def _details(self, item: Item, given: Answer, read: ReadArticles | None) -> Answer:
        return NO_ANSWER

    def check(self, row: Judgment, items: Mapping[str, Item]) -> None:
        """Raises unless a row from another file could have been made in this task."""
        item = items.get(row.item)
        if item is None or not (row.adjudicated or self.may_answer(row.judge, item)):
            raise StoryjudgeError(f"Its item was not given to {row.judge}.")
        if row.status != "answered":
            return
        # A question may have been added since the answer was given.
        partial = self.setup.imported or row.adjudicated or row.origin in NOT_OFFERED or self.revision > 1
        if self.kind.scheme:  # It may be of any version, so what it lacks or has besides is no fault.
            self._chosen(row.answer, partial)
            for record in row.answer.records():
                self.kind.scheme.check_types(record)
        else:
            self.refuse_unknown(item, row.answer)
            self.complete(item, row.answer, partial=partial)

    def upgraded(self, answer: Answer) -> Answer:
        """An answer given under an earlier version of the scheme, in the words of this one."""
        return answer.with_records(self.kind.upgraded) if self.kind.scheme else answer

    def from_rating(self, rating: Rating) -> Answer:
        """What a file's row says."""
        if not rating.label and not rating.labels:
            return rating.answer
        if not self.questions:
            raise StoryjudgeError(f"the task {self.name!r} has no question, so it takes no labels")
        given = (rating.label, *rating.labels.items())
        if given not in self._label_answers:
            by_text = self.questions_by_name
            labelled = [(self.questions[0], rating.label)] if rating.label else []
            for text, label in rating.labels.items():
                if label_key(text) not in by_text:
                    known = choices(question.text for question in self.questions)
                    raise StoryjudgeError(f"the task {self.name!r} has no question {text!r}. {known}")
                labelled.append((by_text[label_key(text)], label))
            self._label_answers[given] = Answer({one.id: self._option_id(one, label) for one, label in labelled})
        chosen = self._label_answers[given]
        return rating.answer | chosen if rating.answer else chosen

    @cached_property
    def _label_answers(self) -> dict[Hashable, Answer]:
        """A file has few distinct answers, so each is made once."""
        return {}

    @cached_property
    def questions_by_name(self) -> dict[str, Question]:
        """By the `label_key` of what a file may call them: their words, or their ids."""
        return {one.id: one for one in self.questions} | {label_key(one.text): one for one in self.questions}

    def _option_id(self, question: Question, label: str) -> str:
        return self._option_ids[question.id].get(label_key(label)) or question.option(label).id  # That one raises.

    @cached_property
    def _option_ids(self) -> dict[str, dict[str, str]]:
        """For each question, by the label's key. In qrels and in many sheets, 1 and 0 stand for yes and no."""
        return {
            question.id: {grade: id_ for grade, id_ in (("1", "yes"), ("0", "no")) if id_ in question.labels()}
            | {label_key(option.label): option.id for option in question.options}
            for question in self.questions
        }

    def labels_in(self, answer: Answer) -> dict[Question, str]:
        """The label for each question that the answer does not leave empty."""
        given = (question for question in self.questions if question.id in answer.choices)
        return {question: question.labels()[answer.choices[question.id]] for question in given}

    def in_words(self, item: Item | None, answer: Answer, headlines: Headlines) -> str:
        given = self.labels_in(answer)
        labels = list(given.values())
        if len(given) < len(self.questions):  # Then their order does not show which question each is for.
            labels = [f"{question.text}: {label}" for question, label in given.items()]
        return ", ".join(filter(None, [*labels, *self._details_in_words(item, answer, headlines)]))

    def _details_in_words(self, item: Item | None, answer: Answer, headlines: Headlines) -> Iterable[str]:
        return ()

    def table_rows(self, item: Item, answer: Answer) -> Iterator[Record]:
        """An answer's details for a table: one row, or one for each of its records."""
        for entry in self.entries(item, {"": answer}):
            if (record := entry.said.get("")) is not None:
                place = entry.span.to_json() if entry.span else {"record": entry.label} if entry.label else {}
                yield {**place, **record}

    # Comparing answers

    def entries(self, item: Item, answers: Answers) -> list[Entry]:
        return []

    def from_entries(self, kept: Sequence[tuple[Entry, Record]]) -> Answer:
        """The details of an answer that has just these entries, with these values."""
        return NO_ANSWER

    def distance(self, item: Item, one: Answer, other: Answer) -> float:
        """A different verdict counts 1, a step on a scale less, and all the details together at most a half."""
        total = 0.0
        for question in self.questions:
            if question.id in one.choices and question.id in other.choices:
                total += question.distance(one.choices[question.id], other.choices[question.id])
        entries = self.entries(item, {"one": one, "other": other})
        details = [difference for entry in entries for difference in differences(entry, self.compared_fields)]
        return total + sum(details) / max(1, len(details)) / 2

    def aspects(self, item: Item, answers: Answers, headlines: Mapping[str, str]) -> list[Aspect]:
        """The answers side by side."""
        lines = []
        for question in self.questions:
            cells = [question.labels().get(answer.choices.get(question.id, ""), "") for answer in answers.values()]
            lines.append(Aspect(question.text, cells, len(set(cells) - {""}) > 1, key=question.id))
        for entry in self.entries(item, answers):
            label = headlines.get(entry.article, entry.article) if entry.article else entry.label
            lines += aspects_of(entry, self.compared_fields, list(answers), label, headlines)
        return lines

    def presence(self, item: Item, answers: Answers) -> Iterator[tuple[Hashable, str, Value]]:
        """For agreement on whether things are there at all: a unit, a judge, and a value of `presence_field`."""
        return iter(())

    @property
    def presence_field(self) -> Field | None:
        return None

    def add_to_gold(self, gold: BuiltGold, settled: Sequence[SettledItem]) -> None:
        for one in settled:
            claim = next((entry.values for entry in one.entries if not entry.entry.words), None)
            if one.accepted:
                gold.candidates.append(one.candidate(self._claim(one.item, claim)))
            for added in one.entries:
                if added.entry.words and added.is_there:
                    first = next(said for said in added.entry.said.values() if said is not None)
                    known = {name: first[name] for name in self.kind.signature if name in first}
                    gold.candidates.append(one.candidate(known | dict(added.values), f"added, {added.how}"))
        gold.candidates = list({self.kind.candidate_id(found): found for found in gold.candidates}.values())
        read = [article for one in settled if not one.item.fields for article in one.item.article_ids]
        gold.coverage = Coverage(read, sorted(one.item.id for one in settled))

    def keep_open(self, gold: BuiltGold, items: Sequence[Item]) -> None:
        """What the gold holds of the items that are in dispute, besides its alternatives."""

    def _claim(self, item: Item, values: Record | None) -> Record:
        """A field that was left open is left out, which means not labelled, unless the kind cannot do without it."""
        asked = {field.name for field in self.fields} - set(self.kind.signature)
        kept = {name: value for name, value in item.fields.items() if values is None or name not in asked}
        return kept | dict(values or {})
