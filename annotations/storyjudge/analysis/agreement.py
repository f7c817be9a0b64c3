"""The agreement on a task, in whichever way it was judged."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

from storyjudge.analysis.breakdowns import Breakdown, pair_heatmap
from storyjudge.analysis.summaries import read_forms, read_matches, read_ratings
from storyjudge.judging.orders import LikeliestFirst
from storyjudge.kinds.ways.ballots import Ballots
from storyjudge.kinds.ways.matching import SPAN_NAMES, pooled_f1
from storyjudge.kinds.ways.task import Task
from storyjudge.kinds.ways.variables import Matches, Variable
from storyjudge.measures.coefficients import LEVELS, NAMES, coefficients
from storyjudge.measures.ratings import Ratings
from storyjudge.measures.resampling import Resampler
from storyjudge.model.labels import label_key
from storyjudge.model.results import Bars, Case, Cell, Figure, Result, Row, Table
from storyjudge.model.wording import choices, counted
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store
from storyjudge.store.tasks import TaskStore
from storyjudge_engine.errors import StoryjudgeError

_MOST_CASES = 2000


def analyse(
    store: Store, ballots: Ballots, resampler: Resampler, question: int | str | None = None, *, in_detail: bool = True
) -> Result:
    """`question` is a question or a field, by its number or its name. By default, all of an answer counts."""
    return _Analysis(store, ballots, resampler, in_detail).result(question)


def add_models(result: Result, everyone: Ballots, question: int | str | None, epsilon: float, counted_in: bool) -> None:
    """Name the models, and test them on the question or else on everything. `everyone` includes their answers."""
    from storyjudge.analysis.model_judges import add_model_tests  # It loads scipy.stats, which is slow.

    task, variables = everyone.task, everyone.variables()
    if question is not None and variables:
        variables = [_find(task, variables, question)]
    elif task.fields and len(variables) > 1 and task.is_item_by_item:
        variables.insert(0, everyone.whole_answers())
    result.summary += f" Models {'counted as judges' if counted_in else 'left out'}: {', '.join(task.models)}."
    add_model_tests(result, everyone, variables, epsilon)


def _find(task: Task, variables: Sequence[Variable], wanted: int | str) -> Variable:
    for number, variable in enumerate(variables, 1):
        if label_key(str(wanted)) in (str(number), label_key(variable.name), label_key(variable.label)):
            return variable
    known = (f"{number} or {variable.label}" for number, variable in enumerate(variables, 1))
    raise StoryjudgeError(f"The task {task.name!r} has no question {wanted}. {choices(known)}")


def _ratings(variable: Variable) -> Ratings:
    """An empty field is missing data, never a label."""
    return Ratings.of(
        (answer for answer in variable.answers if answer[2] is not None), variable.level, variable.positions
    )


class _Analysis:
    def __init__(self, store: Store, ballots: Ballots, resampler: Resampler, in_detail: bool) -> None:
        self._store, self._ballots, self._resampler, self._in_detail = store, ballots, resampler, in_detail
        self._task, self._measured = ballots.task, dict[str, dict[str, Figure]]()

    def result(self, question: int | str | None) -> Result:
        task, variables = self._task, self._ballots.variables()
        result, units = Result(f"Agreement on {task.name}", ""), "items"
        if question is not None and (variables or question != 1):
            self._add_variable(result, _find(task, variables, question))
        elif matches := self._ballots.matches(self._resampler):
            self._add_matches(result, matches)
            units = matches.units
        elif task.fields and (len(variables) > 1 or len(task.fields) > 1):
            self._add_whole(result, variables)
        else:
            self._add_variable(result, variables[0])
        if len(variables) > 1 or task.fields:
            self._add_each(result, variables)
        if task.starts_from_runs and len(self._ballots.judges) > 1:
            result.summary += " But the judges all started from a run's proposals, which flatters their agreement."
        if conflicts := self._ballots.conflicts:
            result.summary += f" Left out: {counted(len(conflicts), 'conflict')} between copies of a judge's work."
        if task.setup.order == LikeliestFirst.name:
            result.summary += f" {self._who_saw_what()}"
        self._add_versions(result)
        if task.course.rounds and self._in_detail:
            self._add_rounds(result, question)
        result.notes.append(f"{self._resampler.method} over {units}. Skips, check items and rulings do not count.")
        return result

    def _cases(self, units: Iterable[Any] | None = None, judges: Sequence[str] = ()) -> list[Case]:
        items = None if units is None else (unit if isinstance(unit, str) else unit[0] for unit in units)
        return list(islice(self._ballots.cases(ArticleStore(self._store).get, items, judges), _MOST_CASES))

    def _overall(self, names: Mapping[str, str], figures: Mapping[str, Figure]) -> Table:
        rows = [Row([label, figures[name], figures[name].n], self._cases) for name, label in names.items()]
        return Table("overall", "Overall", ["Measure", "Value", "Items"], rows)

    def _figures(self, variable: Variable, ratings: Ratings | None = None) -> dict[str, Figure]:
        if variable.name not in self._measured:
            figures = self._measured[variable.name] = coefficients(ratings or _ratings(variable), self._resampler)
            if any(value is None for _, _, value in variable.answers):
                # Alpha leaves empty fields out. So that this cannot flatter, here they differ from filled ones.
                filled = {unit for unit, _, value in variable.answers if value is not None}
                with_empty = Ratings.of(answer for answer in variable.answers if answer[0] in filled)
                figures["percent_agreement"] = coefficients(with_empty, self._resampler)["percent_agreement"]
        return self._measured[variable.name]

    def _add_variable(self, result: Result, variable: Variable, *, by_label: bool = True) -> None:
        ratings = _ratings(variable)
        figures = self._figures(variable, ratings)
        result.figures |= figures
        result.tables.append(self._overall(NAMES, figures))
        result.notes.append(f"The question is “{variable.label}”, and alpha is {LEVELS[variable.level]}.")
        if not ratings.shared:
            result.summary = read_ratings(figures, "", 0)
            return
        commonest, times = Counter(ratings.label.tolist()).most_common(1)[0]
        result.summary = read_ratings(figures, variable.labels[ratings.labels[commonest]], times / len(ratings.label))
        if not self._in_detail:
            return
        breakdown = Breakdown(ratings, variable.labels, self._resampler, self._cases)
        if by_label:
            result.tables += breakdown.by_label()
            result.charts += breakdown.confusion()
        if len(ratings.judges) > 2:
            pairs, heatmap = breakdown.by_pair()
            result.tables += [breakdown.by_judge(), pairs]
            result.charts.insert(0, heatmap)
        if breakdown.outlier:
            judge, own, usual = breakdown.outlier
            result.summary += (
                f" {judge} stands apart, matching the others {own:.0%} of the time where {usual:.0%} is usual."
            )

    def _add_whole(self, result: Result, variables: Sequence[Variable]) -> None:
        """A form's headline covers all its fields."""
        self._add_variable(result, self._ballots.whole_answers(), by_label=False)
        alphas = {variable.label: self._figures(variable)["krippendorff_alpha"] for variable in variables}
        apart = result.summary.partition(". ")[2] if "stands apart" in result.summary else ""
        result.summary = f"{read_forms(result['percent_agreement'], alphas)} {apart}".strip()
        result.notes[-1] = "Overall, two answers agree only if every question and field does."
        if known := {label: alpha for label, alpha in alphas.items() if alpha.value is not None}:
            result.charts.insert(
                0, Bars("fields", "Alpha for each field", list(known), {"Alpha": list(known.values())})
            )

    def _add_each(self, result: Result, variables: Sequence[Variable]) -> None:
        columns = ["Question or field", "Level", "Items", "Raw agreement", "Alpha"]
        has_lists = any(variable.level == "sets" for variable in variables)
        if has_lists:
            columns.append("F1 of the entries")
        rows, each = [], {}
        for variable in variables:
            figures = each[variable.name] = dict(self._figures(variable))
            raw = figures["percent_agreement"]
            cells: list[Cell] = [variable.label, variable.level, raw.n, raw, figures["krippendorff_alpha"]]
            if has_lists:
                cells.append(self._entries_f1(variable) if variable.level == "sets" else None)
            rows.append(Row(cells, partial(self._differing, variable)))
        if rows:
            note = "Alpha leaves empty fields out. In raw agreement, an empty field differs from a filled one."
            result.tables.insert(
                1, Table("questions", "By question or field", columns, rows, note if self._task.fields else "")
            )
            result.figures["questions"] = each

    def _by_unit(self, variable: Variable) -> dict[Hashable, list[Any]]:
        values: dict[Hashable, list[Any]] = {}
        for unit, _, value in variable.answers:
            values.setdefault(unit, []).append(value)
        return values

    def _differing(self, variable: Variable) -> list[Case]:
        return self._cases(unit for unit, values in self._by_unit(variable).items() if len(set(values)) > 1)

    def _entries_f1(self, variable: Variable) -> Figure:
        lists = ([set(value or ()) for value in values] for values in self._by_unit(variable).values())
        return pooled_f1(lists, self._resampler)["exact_f1"]

    def _add_rounds(self, result: Result, question: int | str | None) -> None:
        """Only the first round's answers were given independently of the news that others differ."""
        rounds, rows = self._task.course.rounds, []
        keys = ("exact_f1",) if "exact_f1" in result.figures else ("percent_agreement", "krippendorff_alpha")
        names, figures = {**NAMES, **SPAN_NAMES}, list[dict[str, Figure]]()
        for number in range(1, len(rounds) + 2):
            then = analyse(self._store, self._ballots.until_round(number), self._resampler, question, in_detail=False)
            figures.append({key: then[key] for key in keys})
            sent, message = (len(rounds[number - 2].items), rounds[number - 2].message) if number > 1 else (None, "")
            rows.append(Row([number, sent, *figures[-1].values(), message]))
        result.figures["rounds"] = figures
        result.tables.insert(
            1, Table("rounds", "By round", ["Round", "Sent back", *(names[key] for key in keys), "Message"], rows)
        )
        series = {names[key]: [one[key] for one in figures] for key in keys}
        result.charts.insert(0, Bars("rounds", "Agreement by round", [f"Round {row.cells[0]}" for row in rows], series))
        result.summary += (
            f" In the first round, before any item was sent back, {names[keys[-1]]} was {figures[0][keys[-1]]}."
        )

    def _who_saw_what(self) -> str:
        alone = [next(iter(rows.values())) for rows in self._ballots.by_item.values() if len(rows) == 1]
        wanted = sum(self._task.is_wanted(row.answer) for row in alone)
        return (
            "Each judge met the items likeliest first, so this covers only those that several saw, which are not a "
            f"random sample. One judge alone saw {counted(len(alone), 'other')}, and wanted {wanted:,} of them."
        )

    def _add_versions(self, result: Result) -> None:
        versions = TaskStore(self._store).scheme_versions(self._task)
        used = (
            Counter(versions.get(row.revision) for rows in self._ballots.by_item.values() for row in rows.values())
            if versions
            else {}
        )
        if len(used) > 1:
            counts = ", ".join(f"{used[version]:,} under version {version}" for version in sorted(filter(None, used)))
            result.notes.append(
                f"The scheme was revised meanwhile. Answers: {counts}. A field counts where it was asked."
            )

    def _add_matches(self, result: Result, matches: Matches) -> None:
        names, pairs, main = matches.names, matches.pairs, next(iter(matches.names))
        no_labels = Figure(None, reason=f"a task of {self._task.way} has no labels to compare")
        result.figures |= dict.fromkeys(NAMES, no_labels) | matches.figures
        result.summary = read_matches(matches.figures[main], matches.things)
        result.tables.append(self._overall(names, matches.figures))
        result.notes += filter(None, [matches.note])
        judges = sorted({judge for pair in pairs for judge in pair})
        if len(judges) < 3:
            return
        values = {frozenset(pair): found[main].value for pair, found in pairs.items()}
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
                result.summary += f" {judge} stands apart: every pair that includes them agrees less than any other."
