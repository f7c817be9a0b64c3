"""Judges who each build their own groups of articles."""

from collections import Counter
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
from storyjudge.kinds.ways.consensus import Consensus, Opinion, by_rule
from storyjudge.kinds.ways.disputes import Docket, differences_in_words
from storyjudge.kinds.ways.entries import Answers, Aspect, Basis, BuiltGold
from storyjudge.kinds.ways.importing import ImportedJudgments, given_item, new_rows
from storyjudge.kinds.ways.pair_disputes import PairDocket
from storyjudge.kinds.ways.partition import Partition, check_ruling, check_step
from storyjudge.kinds.ways.task import Headlines, Pool, Task
from storyjudge.kinds.ways.variables import Matches
from storyjudge.measures.rules import Rule
from storyjudge.model.answers import NO_ANSWER, Answer, Step
from storyjudge.model.coverage import Coverage, Gold
from storyjudge.model.fields import Value, join_entries, split_entries
from storyjudge.model.items import Item
from storyjudge.model.judgments import IMPORTED, Conflict, Judgment, new_judgment
from storyjudge.model.problems import bad_line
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
    takes_questions = is_item_by_item = fits_a_workbook = False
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

    def joining(self, new: Sequence[Item], old: Sequence[Item]) -> Sequence[Item]:
        """They get groups of their own, and a judge who had finished has not finished these."""
        first = len(old) + len(new) + max((item.fields.get("group", 0) for item in old), default=0)
        return [replace(item, fields={"group": first + item.fields["group"], "since": self.revision}) for item in new]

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
        numbers, lines = list(map(_numbered, answers.values())), []
        if sizes := item.fields.get("sizes"):
            cells = ["Yes" if len(answer.groups or ()) == 1 else "No" for answer in answers.values()]
            lines.append(Aspect("Same story?", cells, len(set(cells)) > 1))
            for article, size in zip(item.article_ids, sizes, strict=True):
                more = f" (and {counted(size - 1, 'more article')})" if size > 1 else ""
                lines.append(Aspect(f"{headlines.get(article, article)}{more}", [""] * len(cells), False, article))
            return lines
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
    def opinions(self) -> dict[str, Opinion]:
        """The articles of a pair in conflict are missing data, like those that the judge has not dealt with."""
        doubtful: dict[str, set[str]] = {}
        for conflict in self.conflicts:
            if step := conflict.choices[0].answer.step:
                doubtful.setdefault(conflict.judge, set()).update(step.pair)
        return {judge: partition.opinion(doubtful.get(judge, ())) for judge, partition in self.partitions.items()}

    @property
    def groupings(self) -> dict[str, Mapping[str, int]]:
        return {judge: opinion.group_of for judge, opinion in self.opinions.items()}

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

    def left(self, judge: str, share: Sequence[str]) -> int:
        """Until a judge finishes, there is always something left."""
        if judge in self.partitions and self.partitions[judge].finished:
            return 0
        return max(1, len(share) - len(self.groupings.get(judge, ())))

    def covered(self) -> int:
        return len(set().union(*self.groupings.values()))

    def said(self, item: str, headlines: Headlines) -> dict[str, str]:
        groups = {
            judge: self.partitions[judge].group(item) for judge, own in self.opinions.items() if item in own.group_of
        }
        return {
            judge: f"With {len(group) - 1:,}, from {headlines(group[:1])}" if len(group) > 1 else "Alone"
            for judge, group in groups.items()
        }

    def matches(self, resampler: "Resampler") -> Matches:
        from storyjudge.kinds.ways.matching import grouping_agreement

        return grouping_agreement(self.opinions, resampler)

    def disputes(self, read: ReadArticles) -> Docket:
        noted = [row for row in self.standing if row.note and not row.adjudicated]
        return PairDocket(self.task, self.opinions, read, self.rulings_in_order(), noted)

    def cases(
        self, read: ReadArticles, items: Iterable[str] | None = None, judges: Sequence[str] = ()
    ) -> Iterator[Case]:
        for dispute in self.disputes(read):
            answers = {judge: answer for judge, answer in dispute.answers.items() if not judges or judge in judges}
            if len(set(map(repr, answers.values()))) > 1:
                said = differences_in_words(self.task, dispute.item, answers, read)
                yield Case(f"Disputed: {dispute.item.title}", "\n".join(said), {"": dispute.item.article_ids})

    def gold(self, rule: str, question: int | None = None) -> BuiltGold:
        if question is not None or rule == "dawid-skene":
            raise StoryjudgeError("A grouping has no question to weigh or to take labels from. Use majority.")
        chosen, opinions = Rule.named(rule, {}), list(self.opinions.values())
        rulings = [row.answer.groups or () for row in reversed(self.rulings_in_order())]
        links = Consensus(opinions, rulings, by_rule(chosen)).links
        stories = links.groups()
        apart = [*links.apart, *_known_apart(opinions, chosen.least)]
        others = [Consensus(opinions, rulings, by_rule(chosen, at)).links.groups() for at in range(len(opinions))]
        agreed = set(stories).intersection(*others)
        undecided = {article for story in stories if story not in agreed for article in story}

        ruled = {article: row.judge for row in self.rulings_in_order() for article in chain(*row.answer.groups or ())}
        candidates = []
        for story in stories:
            asked = sum(any(article in opinion.group_of for article in story) for opinion in opinions)
            ruler = next((ruled[article] for article in story if article in ruled), None)
            how = (
                "in dispute"
                if story not in agreed
                else f"adjudicated by {ruler}"
                if ruler
                else f"{chosen.name} of {asked}"
            )
            candidates.append(Candidate(story, details={"decided": how}))
        coverage = _covering(
            stories, [[one for one in articles if one not in undecided] for articles in apart] + links.apart
        )
        if undecided:
            alternatives = (Gold(list(map(Candidate, own)), _covering(own, apart)) for own in others)
            coverage = Gold(candidates, coverage).with_alternatives(alternatives)
        return BuiltGold(self.task.kind, chosen, candidates, coverage, undecided)

    def basis(self, gold: BuiltGold) -> Basis:
        voters = Counter(article for opinion in self.opinions.values() for article in opinion.group_of)
        closed = {
            judge: {article for article, group in opinion.group_of.items() if group in opinion.closed}
            for judge, opinion in self.opinions.items()
        }
        unfinished = [
            judge for judge in self.task.judges or self.judges if len(closed.get(judge, ())) < len(self.items)
        ]
        lacking = set(self.items).difference(*closed.values())
        one_vote = sum(count == 1 for count in voters.values())
        return Basis(
            "article",
            len(self.items),
            one_vote,
            len(gold.undecided),
            unfinished,
            len(lacking),
            "No finished judge speaks for",
        )

    def ratings(self) -> Iterator[Rating]:
        """An article's label is its group. One row of a group that is not closed says which it is apart from."""
        for judge, opinion in self.opinions.items():
            names = self.partitions[judge].names
            labels = {group: str(number) for number, group in enumerate(dict.fromkeys(opinion.group_of.values()), 1)}
            apart = {group: others for group, others in opinion.apart.items() if group not in opinion.closed}
            for article, group in opinion.group_of.items():
                more: dict[str, Value] = {"name": names.get(group), "unfinished": group not in opinion.closed}
                more["apart_from"] = join_entries(sorted(labels[other] for other in apart.pop(group, ())))
                yield Rating("", article, judge, labels[group], NO_ANSWER, more=more)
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
                counts.refuse(bad_line(path, rating.line, error))
        rows = new_rows(self.task, regions_ruled, self.history, path, rulings, counts)
        for judge, own in by_judge.items():
            rows += self._steps(judge, own.values(), counts)
        return rows

    def _steps(self, judge: str, ratings: Iterable[Rating], counts: ImportedJudgments) -> list[Judgment]:
        """The steps that would have made the judge's groups, where they do not have them already."""
        groups: dict[str, list[Rating]] = {}
        for rating in ratings:
            groups.setdefault(rating.label, []).append(rating)
        opinion = self.opinions.get(judge, Opinion({}, set(), {}))
        known, present = opinion.group_of, set(map(frozenset, opinion.groups_within(opinion.group_of)))
        steps: list[Step] = []
        for group in groups.values():
            articles = tuple(rating.item for rating in group)
            if frozenset(articles) in present:
                counts.already_present += len(articles)
                continue
            counts.changed += sum(article in known for article in articles)
            counts.added += sum(article not in known for article in articles)
            if str(group[0].more.get("unfinished")).lower() == "true":
                steps += _unfinished_steps(group, groups)
            else:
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


def _unfinished_steps(group: Sequence[Rating], groups: Mapping[str, Sequence[Rating]]) -> Iterator[Step]:
    """For our own export of a group that its judge had not declared complete."""
    first = group[0].item
    yield Step("merge", (first, *(rating.item for rating in group)))
    for rating in group:
        for label in map(str.strip, split_entries(str(rating.more.get("apart_from", "")))):
            if label in groups:
                yield Step("different", (first, groups[label][0].item))


def _known_apart(opinions: Sequence[Opinion], least: int) -> list[Sequence[str]]:
    """What any judge has apart or, if the rule needs several votes, what that many finished judges have."""
    if least < 2:
        return [articles for opinion in opinions for articles in opinion.known_apart()]
    closed = Counter(one for opinion in opinions for one, group in opinion.group_of.items() if group in opinion.closed)
    return [[article for article, judges in closed.items() if judges >= least]]


def _covering(stories: Sequence[Sequence[str]], apart: Iterable[Sequence[str]]) -> Coverage:
    """With one article for each story of each set, and no sets at all if every story is apart from every other."""
    first_of = {article: story[0] for story in stories for article in story}
    sets = dict.fromkeys(tuple(sorted({first_of[article] for article in articles})) for articles in apart)
    if any(len(firsts) == len(stories) for firsts in sets):
        return Coverage()
    return Coverage(apart=[firsts for firsts in sets if len(firsts) > 1])
