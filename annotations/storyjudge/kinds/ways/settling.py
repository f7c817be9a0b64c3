"""Putting answers to the vote. An adjudicator's answer always wins."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cache, cached_property, partial
from typing import cast

from storyjudge.kinds.labels import LABELS
from storyjudge.kinds.ways.entries import BuiltGold, ByItem, Entry, Settled, SettledItem
from storyjudge.kinds.ways.task import Task
from storyjudge.measures.rules import Decision, Rule, Votes
from storyjudge.model.fields import Field, Value, value_key
from storyjudge.model.items import Item
from storyjudge.model.judgments import Judgment
from storyjudge.model.questions import Question
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate

_RULING = Rule("majority")  # Of one.


def votes_on(question: Question, by_item: ByItem) -> Votes:
    """A judge who left the question empty has no vote on it."""
    votes = {
        item: {judge: option for judge, row in rows.items() if (option := row.answer.choices.get(question.id))}
        for item, rows in by_item.items()
    }
    return {item: given for item, given in votes.items() if given}


class Vote:
    """One rule applied to all of a task's answers."""

    def __init__(
        self, task: Task, items: Mapping[str, Item], by_item: ByItem, rulings: Mapping[str, Judgment], rule: str
    ) -> None:
        self._ruled = set(rulings)
        self._task, self._items, self._by_item, self._rulings = task, items, by_item, rulings
        self.undecided: set[str] = set()
        self._decided: dict[Question, dict[str, Decision]] = {}
        self._votes_on = cache(partial(votes_on, by_item=by_item))
        self.rule = Rule.named(rule, self._main_votes())
        if self.rule.name == "dawid-skene" and not task.questions and not self._weighed_fields:
            raise StoryjudgeError(f"Dawid-Skene weighs labels, and {task.name!r} asks for none. Use majority.")

    def _main_votes(self) -> Votes:
        if self._task.questions:
            return self._votes_on(self._task.questions[0])
        return self._field_votes(self._weighed_fields[0]) if self._weighed_fields else {}

    def siding(self, items: Iterable[str], side: int) -> "Vote":
        """The same vote, with these items going the way of their first judge, or their second, and so on."""
        other = copy(self)
        answers = {item: list(self._by_item[item].values()) for item in items}
        other._rulings = {**self._rulings, **{item: rows[side % len(rows)] for item, rows in answers.items()}}
        other.undecided = set()
        return other

    def decide(self, question: Question) -> dict[str, Decision]:
        """The option that each item gets, where that is settled."""
        ruled = {
            item: Decision(row.answer.choices[question.id], f"adjudicated by {row.judge}")
            for item, row in self._rulings.items()
            if question.id in row.answer.choices
        }
        if question not in self._decided:
            self._decided[question] = self.rule.decide(question, self._votes_on(question))
        return self._decided[question] | ruled

    def labels(self, question: Question) -> BuiltGold:
        """A gold of one question's answers."""
        decisions, labels = self.decide(question), question.labels()
        others = self._other_labels(question)
        gold = BuiltGold(LABELS, self.rule, undecided=self._votes_on(question).keys() - decisions.keys())
        for item, (option, how) in decisions.items():
            record, details = {"item": item, "label": labels[str(option)]}, {"decided": how, **others.get(item, {})}
            gold.candidates.append(Candidate(self._items[item].article_ids, record, None, details))
        return gold

    def _other_labels(self, main: Question | None) -> dict[str, dict[str, str]]:
        labels: dict[str, dict[str, str]] = {}
        for item in self._ruled:  # The adjudicator's reason, which can later train judges.
            if self._rulings[item].note:
                labels[item] = {"explanation": self._rulings[item].note}
        for question in self._task.questions:
            for item, (option, _) in self.decide(question).items() if question is not main else ():
                labels.setdefault(item, {})[question.text] = question.labels()[str(option)]
        return labels

    def candidates(self) -> BuiltGold:
        """A gold of the task's own kind."""
        task, settled = self._task, []
        verdicts = self.decide(task.questions[0]) if task.accepting else None
        labels = self._other_labels(task.questions[0] if task.accepting else None)
        for id_ in sorted(self._by_item.keys() | self._rulings.keys()):
            if verdicts is not None and id_ not in verdicts:
                self.undecided.add(id_)
                continue
            accepted = verdicts is None or verdicts[id_].value in task.accepting
            entries = self._ruled_entries(id_) if id_ in self._rulings else self._entries[id_]
            # What is said of a rejected claim does not matter, but what was added to it does.
            voted = [self._settle(id_, entry) for entry in entries if accepted or (entry.words and not entry.article)]
            how = verdicts[id_].how if verdicts else self._how(id_, len(self._by_item.get(id_, ())), None)
            settled.append(SettledItem(self._items[id_], accepted, id_ in self._ruled, how, voted, labels.get(id_, {})))
        gold = BuiltGold(task.kind, self.rule, undecided=self.undecided)
        task.add_to_gold(gold, settled)
        task.keep_open(gold, [self._items[id_] for id_ in sorted(self.undecided)])
        return gold

    @cached_property
    def _entries(self) -> dict[str, list[Entry]]:
        return {
            item: self._task.entries(self._items[item], {judge: row.answer for judge, row in rows.items()})
            for item, rows in self._by_item.items()
        }

    def _ruled_entries(self, item: str) -> list[Entry]:
        return self._task.entries(self._items[item], {"": self._rulings[item].answer})

    def _how(self, item: str, asked: int, votes: int | None) -> str:
        if item in self._rulings:
            return f"adjudicated by {self._rulings[item].judge}"
        return f"{self.rule.name} of {asked}" if votes is None else f"{votes} of {asked}"

    def _passes(self, item: str, votes: int, asked: int) -> bool | None:
        rule = _RULING if item in self._rulings else self.rule
        if rule.settles(votes, asked):
            return rule.accepts(votes, asked)
        self.undecided.add(item)
        return None

    def _settle(self, item: str, entry: Entry) -> Settled:
        votes, asked = sum(said is not None for said in entry.said.values()), len(entry.said)
        is_there = self._passes(item, votes, asked) if entry.words else True
        values = self._values(item, entry) if is_there else {}
        return Settled(entry, is_there, values, self._how(item, asked, votes if entry.words else None))

    def _values(self, item: str, entry: Entry) -> dict[str, Value]:
        values: dict[str, Value] = {}
        scheme = self._task.kind.scheme
        for field in self._task.compared_fields:
            if scheme and field.depends_on and field not in scheme.asked(values):
                if field.depends_on in values:  # Else that one is open, and so is this.
                    values[field.name] = field.parse(None)
            elif given := list(entry.values_of(field).values()):
                is_settled, value = (
                    self._list(item, field, given) if field.is_list else self._one(item, entry, field, given)
                )
                if not is_settled:
                    self.undecided.add(item)
                if is_settled or (field.is_list and field.name in self._task.kind.signature):
                    values[field.name] = value
        return values

    def _list(self, item: str, field: Field, lists: Sequence[Sequence[Value]]) -> tuple[bool, Value]:
        """Each entry is voted on by itself."""
        by_key = [{value_key(entry): entry for entry in entries or ()} for entries in lists]
        votes = Counter(key for entries in by_key for key in entries)
        first = {key: entry for entries in reversed(by_key) for key, entry in entries.items()}
        passing = {key: self._passes(item, count, len(lists)) for key, count in votes.items()}
        agreed = [first[key] for key, passes in passing.items() if passes]
        # If all chose something, but nothing has the votes, that does not mean that nothing is the answer.
        return None not in passing.values() and bool(agreed or not all(lists)), agreed

    def _one(self, item: str, entry: Entry, field: Field, given: Sequence[Value]) -> tuple[bool, Value]:
        if item in self._rulings:
            return True, given[0]
        if field.name in self._likeliest:
            shown = self._likeliest[field.name].get(repr((item, entry.key)))
            fitting = [value for value in given if shown and field.show(value) == shown[0]]
            return bool(fitting), next(iter(fitting), None)
        # The first of the values that match one stands for them all.
        firsts = [next(at for at, other in enumerate(given) if field.matches(value, other)) for value in given]
        decision = self.rule.choose(Counter(firsts))
        return (True, given[cast(int, decision.value)]) if decision else (False, None)

    @property
    def _weighed_fields(self) -> list[Field]:
        return [field for field in self._task.fields if field.options and not field.is_list]

    def _field_votes(self, field: Field) -> Votes:
        return {
            repr((item, entry.key)): {judge: field.show(value) for judge, value in values.items()}
            for item, entries in self._entries.items()
            for entry in entries
            if (values := entry.values_of(field))
        }

    @cached_property
    def _likeliest(self) -> dict[str, dict[str, tuple[str, float]]]:
        """Under Dawid-Skene, each entry's likeliest value of each field that has few enough labels."""
        if self.rule.name != "dawid-skene":
            return {}
        from storyjudge.measures.dawid_skene import MOST_LABELS, most_likely

        votes = {
            field.name: self._field_votes(field) for field in self._weighed_fields if len(field.options) < MOST_LABELS
        }
        return {name: most_likely(given) for name, given in votes.items() if given}
