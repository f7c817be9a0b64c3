"""Judges who each build their own groups of articles."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING
from uuid import uuid4

from storyjudge.formats.judgments import Rating
from storyjudge.kinds.base import ReadArticles
from storyjudge.kinds.clustering import STORY
from storyjudge.kinds.ways.ballots import Ballots, as_rating, median_seconds
from storyjudge.kinds.ways.conflicts import grouping_conflicts, last_steps
from storyjudge.kinds.ways.disputes import Dispute
from storyjudge.kinds.ways.entries import Answers, Aspect, BuiltGold
from storyjudge.kinds.ways.importing import ImportedJudgments, given_item, new_rows
from storyjudge.kinds.ways.partition import Partition, check_step
from storyjudge.kinds.ways.regions import agreed_groups, check_ruling, disputed_pairs, groups_within, joined, regions
from storyjudge.kinds.ways.task import Headlines, Pool, Task
from storyjudge.kinds.ways.variables import Matches
from storyjudge.measures.rules import Rule
from storyjudge.model.answers import NO_ANSWER, Answer, Step
from storyjudge.model.items import Item
from storyjudge.model.judgments import IMPORTED, Conflict, Judgment, new_judgment
from storyjudge.model.problems import bad_line
from storyjudge.model.provenance import Gold
from storyjudge.model.results import Case, Cell
from storyjudge.model.wording import counted
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate

if TYPE_CHECKING:
    from storyjudge.measures.resampling import Resampler


_AGREED_FIRST = 3  # Articles that say what a story is, above those in dispute.


class GroupingTask(Task):
    way = guide = "grouping"
    explanation = "Grouping: each judge builds their own groups"
    takes_questions = is_item_by_item = False
    label_name = STORY

    @property
    def starts_from_runs(self) -> bool:
        return bool(self.setup.runs)

    def make_items(self, pool: Pool) -> list[Item]:
        if len(pool.runs) > 1:
            raise StoryjudgeError("Grouping starts from one run, or from none.")
        story_of = {article: at for run in pool.runs for at, story in enumerate(run) for article in story.article_ids}
        numbers: dict[object, int] = {}  # Renumbered, so that they do not give the run's ranking away.
        return [
            Item(article, (article,), {"group": numbers.setdefault(story_of.get(article, article), len(numbers))})
            for article in pool.sampled_articles(story_of if pool.runs else None)
        ]

    def check_items(self, pool: Pool, gold: Gold, count: int, real: Sequence[Item], random: Random) -> list[Item]:
        raise StoryjudgeError("In grouping, every judge groups all the articles, so there are no check items.")

    def proposal(self, item: Item) -> Answer:
        return Answer(groups=())

    def _details(self, item: Item, given: Answer, read: ReadArticles | None) -> Answer:
        """Of a ruling."""
        check_ruling(given, set(item.article_ids))
        return Answer(groups=given.groups)

    def check(self, row: Judgment, items: Mapping[str, Item]) -> None:
        if row.status == "answered":
            (check_ruling if row.adjudicated else check_step)(row.answer, items)

    def _details_in_words(self, item: Item | None, answer: Answer, headlines: Headlines) -> Iterator[str]:
        if not (step := answer.step):
            yield counted(len(answer.groups or ()), "group")
        elif step.settles:
            yield f"{'Same story' if step.same else 'Different stories'}: {headlines(step.pair)}"
        else:
            yield f"{step.action.capitalize()} {headlines(step.articles)}".strip()

    def distance(self, item: Item, one: Answer, other: Answer) -> float:
        return float(_numbered(one) != _numbered(other))

    def aspects(self, item: Item, answers: Answers, headlines: Mapping[str, str]) -> list[Aspect]:
        numbers = list(map(_numbered, answers.values()))
        lines = []
        for article in sorted(item.article_ids, key=lambda one: [groups.get(one, 0) for groups in numbers]):
            cells = [f"Group {groups[article]}" if article in groups else "" for groups in numbers]
            lines.append(Aspect(headlines.get(article, article), cells, len(set(cells) - {""}) > 1, article))
        agreed = [line for line in lines if not line.disputed]
        return [*agreed[:_AGREED_FIRST], *(line for line in lines if line.disputed), *agreed[_AGREED_FIRST:]]


def _numbered(answer: Answer) -> dict[str, int]:
    return {article: n for n, group in enumerate(sorted(map(sorted, answer.groups or ())), 1) for article in group}


class GroupingBallots(Ballots):
    @cached_property
    def partitions(self) -> dict[str, Partition]:
        items = list(self.items.values())
        return {
            judge: Partition(items, (row for row in self.standing if row.judge == judge and not row.adjudicated))
            for judge in self.judges
        }

    @cached_property
    def groupings(self) -> dict[str, dict[str, int]]:
        """The articles of a pair in conflict are missing data, like those that the judge has not dealt with."""
        groupings = {judge: partition.judged() for judge, partition in self.partitions.items()}
        for conflict in self.conflicts:
            for article in step.pair if (step := conflict.choices[0].answer.step) else ():
                groupings[conflict.judge].pop(article, None)
        return groupings

    def _own_rows(self, judge: str) -> list[Judgment]:
        return [row for row in self.history if row.judge == judge and not row.adjudicated]

    def _find_conflicts(self) -> list[Conflict]:
        found, items = super()._find_conflicts(), list(self.items.values())
        for judge in sorted({judge for _, judge in self.by_voice if judge}):
            steps = [rows[0] for (_, whose), rows in self.by_voice.items() if whose == judge]
            found += grouping_conflicts(items, self._own_rows(judge), steps)
        return found

    def progress(self, judge: str, work: Sequence[Judgment], share: int) -> dict[str, Cell]:
        partition = self.partitions.get(judge)
        cells: dict[str, Cell] = {
            "Articles": share,
            "Dealt with": len(self.groupings.get(judge, ())),
            "Steps": len(work),
        }
        return cells | {
            "Median seconds": median_seconds(work),
            "Finished": "yes" if partition and partition.finished else "no",
        }

    def matches(self, resampler: "Resampler") -> Matches:
        from storyjudge.kinds.ways.matching import grouping_agreement

        return grouping_agreement(self.groupings, resampler)

    def disputes(self, read: ReadArticles) -> list[Dispute]:
        found = []
        for region in regions(self.groupings.values()):
            if len(region) > 1 and (pairs := disputed_pairs(self.groupings.values(), region)):
                groups = {judge: groups_within(grouping, region) for judge, grouping in self.groupings.items()}
                answers = {judge: Answer(groups=tuple(map(tuple, own))) for judge, own in groups.items() if own}
                id_ = self.task.kind.candidate_id(Candidate(tuple(region)))
                item = Item(id_, tuple(region), heading=read(region[:1])[0].headline)
                found.append(Dispute(self.task, item, answers, {}, pairs))
        return sorted(found, key=lambda dispute: -dispute.severity)

    def cases(
        self, read: ReadArticles, items: Iterable[str] | None = None, judges: Sequence[str] = ()
    ) -> Iterator[Case]:
        for dispute in self.disputes(read):
            groups = {
                f"{judge}, group {number}": group
                for judge, answer in dispute.answers.items()
                if not judges or judge in judges
                for number, group in enumerate(answer.groups or (), 1)
            }
            yield Case(f"Disputed: {dispute.item.title}", "", groups)

    def gold(self, rule: str, question: int | None = None) -> BuiltGold:
        if question is not None or rule == "dawid-skene":
            raise StoryjudgeError("A grouping has no question to weigh or to take labels from. Use majority.")
        gold = BuiltGold(self.task.kind, Rule.named(rule, {}))
        groupings = list(self.groupings.values())
        placed: set[str] = set()
        for ruling in sorted(self.rulings.values(), key=lambda row: row.created, reverse=True):
            for ruled in ruling.answer.groups or ():
                if unplaced := tuple(article for article in ruled if article not in placed):
                    gold.candidates.append(Candidate(unplaced, details={"decided": f"adjudicated by {ruling.judge}"}))
                    placed.update(unplaced)
        for whole in regions(groupings):
            region = [article for article in whole if article not in placed]
            asked = [grouping for grouping in groupings if any(article in grouping for article in region)]
            if not region or len(asked) < gold.rule.least:
                continue
            groups, how = agreed_groups(asked, region, gold.rule.accepts), f"{len(asked)} of {len(asked)}"
            if disputed_pairs(asked, region):
                how = f"{gold.rule.name} of {len(asked)}"
                lenient = agreed_groups(asked, region, lambda votes, total: votes > 0 and votes >= total / 2)
                if gold.rule.name == "unanimous" or (not gold.rule.least and joined(lenient) != joined(groups)):
                    gold.undecided.add(region[0])
                    continue
            gold.candidates += [Candidate(tuple(group), details={"decided": how}) for group in groups]
        gold.candidates.sort(key=lambda found: -len(found.article_ids))
        return gold

    def ratings(self) -> Iterator[Rating]:
        """An article's label is its group."""
        for judge, grouping in self.groupings.items():
            names, numbers = self.partitions[judge].names, dict[int, int]()
            for article, group in grouping.items():
                label = str(numbers.setdefault(group, len(numbers) + 1))
                yield Rating("", article, judge, label, NO_ANSWER, more={"name": names.get(group)})
        yield from (as_rating(ruling, "", {}) for ruling in self.rulings.values())

    def new_rows(self, path: Path, ratings: Sequence[Rating], counts: ImportedJudgments) -> list[Judgment]:
        rulings, regions_ruled = [], {}
        by_judge: dict[str, dict[str, Rating]] = {}
        for rating in ratings:
            try:
                if rating.adjudicated:
                    check_ruling(rating.answer, self.items)
                    regions_ruled[rating.item] = Item(rating.item, tuple(chain(*rating.answer.groups or ())))
                    rulings.append(rating)
                elif given_item(self.task, self.items, rating) and rating.label:
                    counts.repeated += rating.item in by_judge.setdefault(rating.judge, {})
                    by_judge[rating.judge][rating.item] = rating
            except StoryjudgeError as error:
                raise bad_line(path, rating.line, error) from None
        rows = new_rows(self.task, regions_ruled, self.history, path, rulings, counts)
        for judge, own in by_judge.items():
            rows += self._steps(judge, own.values(), counts)
        return rows

    def _steps(self, judge: str, ratings: Iterable[Rating], counts: ImportedJudgments) -> list[Judgment]:
        """The steps that would have made the judge's groups, where they do not have them already."""
        groups: dict[str, list[Rating]] = {}
        for rating in ratings:
            groups.setdefault(rating.label, []).append(rating)
        known = self.partitions[judge].judged() if judge in self.partitions else {}
        present = set(map(frozenset, groups_within(known, known)))
        steps = []
        for group in groups.values():
            articles = tuple(rating.item for rating in group)
            if frozenset(articles) in present:
                counts.already_present += len(articles)
                continue
            counts.changed += sum(article in known for article in articles)
            counts.added += sum(article not in known for article in articles)
            steps.append(Step("split", articles))
            if name := group[0].more.get("name"):
                steps.append(Step("name", articles[:1], str(name)))
        history, rows = self._own_rows(judge), []
        after, clock = last_steps(history), history[-1].created if history else 0
        for step in steps:
            answer = Answer(step=replace(step, after=after))
            rows.append(new_judgment(self.task, uuid4().hex, judge, "answered", answer, origin=IMPORTED, after=clock))
            after, clock = (rows[-1].item,), rows[-1].created
        return rows
