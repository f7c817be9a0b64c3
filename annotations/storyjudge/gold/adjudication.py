"""The items on which judges differ, and an adjudicator's rulings on them."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

from storyjudge.judging.answers import complete, entry_key, entry_keys, form_fields, value_key
from storyjudge.judging.ballots import Ballots
from storyjudge.judging.log import Log
from storyjudge.judging.model import MEMBERS, MISSED, SPANS, Answer, Item, Task
from storyjudge.judging.regions import GROUPS, check_ruling, disputed_pairs, groups_within, regions
from storyjudge.kinds import CLUSTERING
from storyjudge.model.wording import choices, tidy
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate


@dataclass(frozen=True)
class Dispute:
    item: Item
    answers: Mapping[str, Answer]  # By judge.
    notes: Mapping[str, str]
    severity: float

    def positions(self) -> list[tuple[str, Answer]]:
        """Each distinct answer with who gave it, the commonest first."""
        sides: dict[Hashable, list[str]] = {}
        for judge, answer in self.answers.items():
            keys = {
                part: frozenset(entry_keys(part, answer)) if isinstance(value, list) else value_key(value)
                for part, value in answer.items()
            }
            sides.setdefault(frozenset(keys.items()), []).append(judge)
        ordered = sorted(sides.values(), key=len, reverse=True)
        return [(", ".join(who) if len(who) < 3 else f"{len(who)} judges", self.answers[who[0]]) for who in ordered]


class Aspect(NamedTuple):
    """One line of a side-by-side view: what it is about, and what each answer says of it."""

    label: str
    cells: list[str]
    article: str | None = None

    @property
    def disputed(self) -> bool:
        return len({cell.casefold() for cell in self.cells if cell}) > 1


def _distance(task: Task, one: Answer, other: Answer) -> float:
    """A different verdict counts 1, a step on a scale less, and all the details together at most a half."""
    total, details = 0.0, []
    for question in task.questions:
        if one[question.id] != other[question.id]:
            ids = list(question.labels()) if question.level != "nominal" else []
            total += abs(ids.index(one[question.id]) - ids.index(other[question.id])) / (len(ids) - 1) if ids else 1
    for part in (one.keys() & other.keys()) - {question.id for question in task.questions}:
        if isinstance(one[part], list):
            ours, theirs = entry_keys(part, one), entry_keys(part, other)
            details.append(len(ours ^ theirs) / max(1, len(ours | theirs)))
        else:
            details.append(float(value_key(one[part]) != value_key(other[part])))
    return total + sum(details) / max(1, len(details)) / 2


def find_disputes(ballots: Ballots) -> list[Dispute]:
    """Worst first."""
    found = _of_groupings(ballots) if ballots.task.way == "grouping" else _of_answers(ballots)
    return sorted(found, key=lambda dispute: -dispute.severity)


def _of_answers(ballots: Ballots) -> list[Dispute]:
    found = []
    for item, rows in ballots.by_item.items():
        # A crowd gives few distinct answers, so compare those and not every pair of judges.
        distinct = {repr(row.answer): row.answer for row in rows.values()}
        times = Counter(repr(row.answer) for row in rows.values())
        apart = sum(
            times[a] * times[b] * _distance(ballots.task, distinct[a], distinct[b])
            for a, b in combinations(distinct, 2)
        )
        if apart:
            notes = {judge: row.note for judge, row in rows.items() if row.note}
            found.append(
                Dispute(ballots.items[item], ballots.answers(item), notes, apart * 2 / (len(rows) ** 2 - len(rows)))
            )
    return found


def _of_groupings(ballots: Ballots) -> list[Dispute]:
    found = []
    for region in regions(ballots.groupings.values()):
        if len(region) > 1 and (pairs := disputed_pairs(ballots.groupings.values(), region)):
            answers = {judge: groups_within(grouping, region) for judge, grouping in ballots.groupings.items()}
            shown = {"title": ArticleStore(ballots.store).get(region[:1])[0].headline}
            item = Item(CLUSTERING.candidate_id(Candidate(tuple(region))), tuple(region), {}, shown)
            found.append(
                Dispute(item, {judge: {GROUPS: groups} for judge, groups in answers.items() if groups}, {}, pairs)
            )
    return found


def aspects(task: Task, item: Item, answers: list[Answer], headlines: Mapping[str, str]) -> list[Aspect]:
    """The answers side by side. An empty cell means that the answer does not say."""
    if task.way == "grouping":
        numbered = [
            {one: n for n, group in enumerate(sorted(map(sorted, a.get(GROUPS, []))), 1) for one in group}
            for a in answers
        ]
        order = sorted(item.article_ids, key=lambda one: [groups.get(one, 0) for groups in numbered])
        return [
            Aspect(
                headlines.get(one, one), [f"Group {groups[one]}" if one in groups else "" for groups in numbered], one
            )
            for one in order
        ]
    lines = [Aspect(q.text, [q.labels().get(answer.get(q.id, ""), "") for answer in answers]) for q in task.questions]
    for field in form_fields(task):
        cells = [field.show(answer[field.name]) or "–" if field.name in answer else "" for answer in answers]
        if set(cells) - {"", "–"}:
            lines.append(Aspect(field.label, cells))
    for part, yes, no in (
        (MEMBERS, "belongs", "unticked"),
        (SPANS, "marked", "not marked"),
        (MISSED, "added", "not added"),
    ):
        listed = [entry_keys(part, answer) if part in answer else None for answer in answers]
        entries = {entry_key(part, entry): entry for answer in answers for entry in answer.get(part, [])}
        for key, entry in ({one: one for one in item.article_ids} if part == MEMBERS and entries else entries).items():
            cells = ["" if keys is None else yes if key in keys else no for keys in listed]
            lines.append(Aspect(_entry_label(task, part, entry, headlines), cells, entry if part == MEMBERS else None))
    return lines


def differences_in_words(task: Task, item: Item, answers: Mapping[str, Answer], articles: ArticleStore) -> list[str]:
    """A line for each thing on which the answers differ or, if they agree, for the first."""
    headlines = {article.id: article.headline for article in articles.get(item.article_ids)}
    lines = aspects(task, item, list(answers.values()), headlines)
    return [
        f"{line.label} – "
        + ", ".join(f"{judge}: {cell}" for judge, cell in zip(answers, line.cells, strict=True) if cell)
        for line in [line for line in lines if line.disputed] or lines[:1]
    ]


def _entry_label(task: Task, part: str, entry: Any, headlines: Mapping[str, str]) -> str:
    if part == MEMBERS:
        return str(headlines.get(entry, entry))
    if part == SPANS:
        return f"“{entry['surface']}” at {entry['start']}"
    return "Missed: " + ", ".join(f"{label} {text}" for label, text in task.kind.facts(entry))


class Adjudication:
    """Rulings are judgments too: kept for ever, undoable, and never counted in agreement."""

    def __init__(self, store: Store, task: Task, adjudicator: str, disputes: list[Dispute] | None = None) -> None:
        if not tidy(adjudicator):
            raise StoryjudgeError("Give the adjudicator's name.")
        self.task, self._articles = task, ArticleStore(store)
        self.disputes = find_disputes(Ballots(store, task)) if disputes is None else disputes
        self._log = Log(store, task, tidy(adjudicator), adjudicated=True)

    def ruling(self, dispute: Dispute) -> Answer | None:
        row = self._log.row(dispute.item.id)
        return row.answer if row else None

    def draft(self, dispute: Dispute) -> Mapping[str, Any]:
        """The unfinished edits to an answer of the adjudicator's own."""
        return self._log.draft(dispute.item.id) or {}

    def save_draft(self, dispute: Dispute, *, continuing: bool = False, **parts: Any) -> None:
        self._log.save_draft(dispute.item.id, {**self.draft(dispute), **parts}, continuing=continuing)

    def undo_edit(self, dispute: Dispute) -> None:
        self._log.undo_edit(dispute.item.id)

    def open_disputes(self) -> list[Dispute]:
        return [dispute for dispute in self.disputes if self.ruling(dispute) is None]

    def rule(self, dispute: Dispute, answer: Answer, note: str = "") -> None:
        """Settle a dispute with one of `dispute.answers`, or with an answer of the same shape."""
        item = dispute.item
        if self.task.way == "grouping":
            check_ruling(answer, item.article_ids)
        else:
            article = self._articles.get(item.article_ids)[0] if self.task.way == "marking" else None
            answer = complete(self.task, item, answer, article)
        self._log.append(item.id, "answered", answer, "disputed", note)

    def side_with(self, item: str, judge: str, note: str = "") -> None:
        dispute = next((dispute for dispute in self.disputes if dispute.item.id == item), None)
        if dispute is None:
            raise StoryjudgeError(f"There is no dispute about an item {item!r} in {self.task.name!r}.")
        if judge not in dispute.answers:
            raise StoryjudgeError(f"{judge} did not answer that item. {choices(dispute.answers)}")
        self.rule(dispute, dispute.answers[judge], note)

    def undo(self) -> str | None:
        """Take back the last ruling, and return its item's id."""
        undone = self._log.undo(edits=False)
        return undone.item if undone else None
