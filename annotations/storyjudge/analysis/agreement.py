"""The agreement on a task, in whichever way it was judged."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, partial
from itertools import combinations
from typing import Any

from storyjudge.agreement.matching import GROUPING_NAMES, SPAN_NAMES, PairFigures, grouping_agreement, list_agreement
from storyjudge.analysis.breakdowns import MOST_JUDGES, Breakdown, pair_heatmap
from storyjudge.analysis.summaries import read_matches, read_ratings
from storyjudge.gold.adjudication import Dispute, differences_in_words, find_disputes
from storyjudge.judging.answers import form_fields, has_members, value_key
from storyjudge.judging.ballots import Ballots
from storyjudge.judging.model import MEMBERS, SPANS, Answer, Item, Question
from storyjudge.judging.regions import GROUPS
from storyjudge.measures.coefficients import NAMES, coefficients
from storyjudge.measures.ratings import Ratings
from storyjudge.measures.resampling import Resampler
from storyjudge.model.results import Case, Figure, Result, Row, Table
from storyjudge.model.wording import counted
from storyjudge.store.articles import ArticleStore

_MOST_CASES = 2000


def analyse(ballots: Ballots, resampler: Resampler, question_number: int = 1, *, in_detail: bool = True) -> Result:
    return _Analysis(ballots, resampler, in_detail).result(question_number)


class _Analysis:
    def __init__(self, ballots: Ballots, resampler: Resampler, in_detail: bool) -> None:
        self._ballots, self._task, self._resampler, self._in_detail = ballots, ballots.task, resampler, in_detail

    def result(self, question_number: int) -> Result:
        task = self._task
        result = Result(f"Agreement on {task.name}", "")
        if task.questions:
            self._add_question(result, task.question(question_number))
            self._add_details(result)
        else:
            result.figures = dict.fromkeys(NAMES, Figure(None, reason=f"a task of {task.way} has no labels to compare"))
            (self._add_groupings if task.way == "grouping" else self._add_spans)(result)
        if not task.questions and task.private.get("runs"):
            result.summary += " But the judges all started from a run's answer, which flatters their agreement."
        if conflicts := self._ballots.conflicts:
            result.summary += f" Left out: {counted(len(conflicts), 'conflict')} between copies of a judge's work."
        unit = "sets of linked articles" if task.way == "grouping" else "items"
        result.notes.append(f"{self._resampler.method} over {unit}. Skips, check items and rulings do not count.")
        return result

    @cached_property
    def _disputes(self) -> dict[str, Dispute]:
        return {dispute.item.id: dispute for dispute in find_disputes(self._ballots)}

    def _cases(self, items: Collection[str] | None = None, judges: Collection[str] = ()) -> list[Case]:
        """The disputed ones among these items, worst first, and then the rest."""
        if self._task.way == "grouping":
            return [self._region_case(dispute, judges) for dispute in list(self._disputes.values())[:_MOST_CASES]]
        ballots = self._ballots
        wanted = dict.fromkeys(
            (id_ for id_, rows in ballots.by_item.items() if len(rows) > 1) if items is None else items
        )
        order = [
            *(id_ for id_ in self._disputes if id_ in wanted),
            *(id_ for id_ in wanted if id_ not in self._disputes),
        ]
        return [self._case(ballots.items[id_], ballots.answers(id_)) for id_ in order[:_MOST_CASES]]

    def _case(self, item: Item, answers: Mapping[str, Answer]) -> Case:
        said = differences_in_words(self._task, item, answers, ArticleStore(self._ballots.store))
        return Case(
            f"{'Disputed: ' * (item.id in self._disputes)}{item.title}", "\n".join(said), {"": item.article_ids}
        )

    def _region_case(self, dispute: Dispute, judges: Collection[str]) -> Case:
        groups = {
            f"{judge}, group {number}": group
            for judge, answer in dispute.answers.items()
            if not judges or judge in judges
            for number, group in enumerate(answer[GROUPS], 1)
        }
        return Case(f"Disputed: {dispute.item.title}", "", groups)

    def _ratings(self, question: Question) -> Ratings:
        answers = (
            (item, judge, row.answer[question.id])
            for item, rows in self._ballots.by_item.items()
            for judge, row in rows.items()
        )
        return Ratings.of(answers, question.level, {option.id: option.value for option in question.options})

    def _overall(self, title: str, names: Mapping[str, str], figures: Mapping[str, Figure]) -> Table:
        rows = [Row([label, figures[name], figures[name].n], self._cases) for name, label in names.items()]
        return Table("overall", title, ["Measure", "Value", "Items"], rows)

    def _add_question(self, result: Result, question: Question) -> None:
        ratings, labels = self._ratings(question), question.labels()
        result.figures = figures = coefficients(ratings, self._resampler)
        result.tables.append(self._overall("Overall", NAMES, figures))
        result.notes.append(f"The question is “{question.text}”, and alpha is at the {question.level} level.")
        if not ratings.shared:
            result.summary = read_ratings(figures, "", 0)
            return
        commonest, times = Counter(ratings.label.tolist()).most_common(1)[0]
        result.summary = read_ratings(figures, labels[ratings.labels[commonest]], times / len(ratings.label))
        if not self._in_detail:
            return
        breakdown = Breakdown(ratings, labels, self._resampler, self._cases)
        result.tables += breakdown.by_label()
        result.charts += breakdown.confusion()
        if len(ratings.judges) > 2:
            pairs, heatmap = breakdown.by_pair()
            result.tables += [breakdown.by_judge(), pairs]
            result.charts.insert(0, heatmap)
        if breakdown.outlier:
            result.summary += " {} stands apart, matching the others {:.0%} of the time where {:.0%} is usual.".format(
                *breakdown.outlier
            )

    def _add_details(self, result: Result) -> None:
        """A row for each question, and for whatever else the answers hold."""
        task, by_item, parts = self._task, self._ballots.by_item, {}
        if len(task.questions) > 1:
            parts = {question.text: self._ratings(question) for question in task.questions}
        if has_members(task):
            parts["Does the article belong?"] = Ratings.of(
                ((item, article), judge, article in members)
                for item, rows in by_item.items()
                for kept in [{judge: set(row.answer[MEMBERS]) for judge, row in rows.items() if MEMBERS in row.answer}]
                for article in self._ballots.items[item].article_ids
                for judge, members in kept.items()
            )
        for field in form_fields(task):
            given = ((item, judge, row.answer) for item, rows in by_item.items() for judge, row in rows.items())
            parts[field.label] = Ratings.of(
                (item, judge, value_key(answer[field.name])) for item, judge, answer in given if field.name in answer
            )
        lists = {field.label: field.name for field in form_fields(task) if field.is_list}
        rows = []
        for label, ratings in parts.items():
            figures = coefficients(ratings, self._resampler)
            cells: list[Any] = [label, ratings.shared, figures["percent_agreement"], figures["krippendorff_alpha"]]
            if lists:
                cells.append(
                    list_agreement(self._ballots, lists[label], self._resampler)["exact_f1"] if label in lists else None
                )
            rows.append(Row(cells, self._cases))
        if rows:
            columns = ["Question or field", "Items", "Raw agreement", "Alpha", *(["F1 of the entries"] * bool(lists))]
            result.tables.insert(1, Table("questions", "By question", columns, rows))

    def _add_spans(self, result: Result) -> None:
        figures = list_agreement(self._ballots, SPANS, self._resampler)
        load = Counter(judge for rows in self._ballots.by_item.values() for judge in rows)
        judges = sorted(judge for judge, _ in load.most_common(MOST_JUDGES))
        pairs = {pair: list_agreement(self._ballots, SPANS, self._resampler, pair) for pair in combinations(judges, 2)}
        self._add_matches(result, SPAN_NAMES, figures, pairs, "marks")

    def _add_groupings(self, result: Result) -> None:
        self._add_matches(result, GROUPING_NAMES, *grouping_agreement(self._ballots, self._resampler), "links")
        result.notes.append(
            "Pair kappa is twice the links that both judges made, over the sum of their links. Modified kappa is over "
            "the smaller number, so it forgives a judge who only splits more finely. Overall is the mean of the pairs."
        )

    def _add_matches(
        self, result: Result, names: Mapping[str, str], figures: dict[str, Figure], pairs: PairFigures, things: str
    ) -> None:
        main = next(iter(names))
        result.figures |= figures
        result.summary = read_matches(figures[main], things)
        result.tables.append(self._overall("Overall", names, figures))
        judges: Sequence[str] = sorted({judge for pair in pairs for judge in pair})
        values = {frozenset(pair): found[main].value for pair, found in pairs.items()}
        if len(judges) > 2:
            rows = [
                Row([*pair, found[main].n, *found.values()], partial(self._cases, None, pair))
                for pair, found in pairs.items()
            ]
            result.tables.append(Table("pairs", "By pair", ["Judge", "Other judge", "Items", *names.values()], rows))
            result.charts.append(pair_heatmap(f"{names[main]} for each pair of judges", judges, values))
            for judge in judges:
                theirs = [high for pair in pairs if judge in pair and (high := pairs[pair][main].high) is not None]
                others = [value for pair, value in values.items() if judge not in pair and value is not None]
                if theirs and others and max(theirs) < min(others):
                    result.summary += (
                        f" {judge} stands apart: every pair that includes them agrees less than any other."
                    )
