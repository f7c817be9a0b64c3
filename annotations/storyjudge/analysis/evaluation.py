"""Evaluating one run against one gold."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from storyjudge.judging.orders import LikeliestFirst
from storyjudge.kinds import Kind
from storyjudge.measures.combining import mean_tally
from storyjudge.measures.resampling import Estimates, Resampler
from storyjudge.measures.tally import Contest, Measure, Tally, lower_is_better
from storyjudge.model.coverage import Coverage, Gold
from storyjudge.model.fields import Record
from storyjudge.model.provenance import Provenance
from storyjudge.model.results import Bars, Case, Figure, Lines, Result, Row, Table, number
from storyjudge.model.tolerances import Tolerances
from storyjudge.model.wording import counted
from storyjudge.store.articles import ArticleStore
from storyjudge.store.collections import CollectionStore
from storyjudge.store.database import Store
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate

if TYPE_CHECKING:
    from storyjudge.kinds.reference.scoring import Reference

_PARTS = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
_MOST_OF_IT = 0.9  # If a gold speaks for less of a run, the summary says so.
_CURVE_POINTS = 400


class Entrant(NamedTuple):
    """What is scored: a run, or the register."""

    name: str
    kind: Kind
    candidates: Sequence[Candidate]
    provenance: Provenance = Provenance()


class Evaluator:
    """Scores any number of runs against one gold."""

    def __init__(
        self, store: Store, gold: str, beta: float = 1.0, cutoff: int = 10, tolerances: Tolerances | None = None
    ) -> None:
        if not (0 < beta < 1000 and cutoff > 0):
            raise StoryjudgeError("Beta and the cut-off must be more than 0.")
        golds, self._runs = CollectionStore(store, "gold"), CollectionStore(store, "run")
        self.gold, self._articles = golds.get(gold), ArticleStore(store)
        self._reference: Reference | None = None
        self._news_days: Mapping[str, int] = {}
        if golds.is_reference(gold):
            from storyjudge.kinds.reference import scoring

            rows, contents = golds.each(gold), Gold([], Coverage())
            self._reference = scoring.Reference(self.gold.kind, rows, tolerances or Tolerances(), self._articles.get)
        elif tolerances:
            raise StoryjudgeError(
                f"Tolerances are for events that cite no articles, and the gold {self.gold.name!r} is not such a table."
            )
        else:
            contents = golds.contents(gold)
        self.contest = Contest([], *contents, beta, cutoff)
        self.sides = [Contest([], *side, beta, cutoff) for side in contents.alternatives()]

    def check_kind(self, kind: Kind, what: str) -> None:
        """Reference data serve any kind that has a date and a place."""
        if kind != self.gold.kind and not (self._reference and kind.event_form):
            raise StoryjudgeError(
                f"{what} has {kind.plural}, but the gold {self.gold.name!r} has {self.gold.kind.plural}."
            )

    def entrant(self, run: str) -> Entrant:
        found = self._runs.get(run)
        self.check_kind(found.kind, f"The run {run!r}")
        return Entrant(run, found.kind, self._runs.candidates(run), found.provenance)

    def set_news(self, articles: Iterable[Article]) -> None:
        """Reference data are scored only on the days of the news that was read."""
        if self._reference:
            self._news_days = Counter(article.published[:10] for article in articles if article.published)

    def _days_read(self, entrant: Entrant) -> Mapping[str, int]:
        """For what no detector made, all the project's, unless it is a run that cites none of its articles."""
        made, articles = entrant.provenance, self._articles
        if made.last_article_key:
            keys = articles.keys(made.selection)
            origins = articles.origins(articles.ids_at(keys[: bisect_right(keys, made.last_article_key)]))
            return Counter(published[:10] for _, published, _ in origins if published)
        cited = {article for found in entrant.candidates for article in found.article_ids}
        is_foreign = entrant.candidates and not made.task and articles.unknown(cited) == cited
        return {} if is_foreign else articles.days()

    def score(self, kind: Kind, candidates: Sequence[Candidate]) -> Tally:
        if self._reference:
            return self._reference.score(kind, replace(self.contest, found=candidates), self._news_days)
        sides = self.score_sides(candidates)
        if sides and not self.contest.gold:  # Nothing at all is settled.
            return mean_tally(sides, replace(sides[0], mistakes=dict, charts=[]))
        settled = self.gold.kind.score(replace(self.contest, found=candidates))
        return mean_tally(sides, settled) if sides else settled

    def score_sides(self, candidates: Sequence[Candidate]) -> list[Tally]:
        return [self.gold.kind.score(replace(side, found=candidates)) for side in self.sides]

    def score_all(self, entrants: Sequence[Entrant]) -> list[Tally]:
        """All on the same days, so that their figures can be compared."""
        if len({entrant.kind for entrant in entrants}) > 1:
            raise StoryjudgeError("Only runs of one kind or scheme can be compared.")
        if self._reference:
            self._news_days = sum((Counter(self._days_read(entrant)) for entrant in entrants), Counter[str]())
            self._news_days = self._news_days or Counter(day for entrant in entrants for day in _own_days(entrant))
        return list(map(self._scored, entrants))

    def _scored(self, entrant: Entrant) -> Tally:
        tally = self.score(entrant.kind, entrant.candidates)
        both = f"{entrant.name!r} and the gold {self.gold.name!r} have"
        if tally.findings and not tally.units:
            why = " ".join([tally.notes[0], *tally.findings().notes])
            raise StoryjudgeError(f"{both} nothing in common to score. {why}")
        if tally.judged[1] and not tally.judged[0] and not self._reference:
            things = "items" if entrant.kind.is_label else "articles or candidates"
            raise StoryjudgeError(f"The run {both} no {things} in common.")
        return tally

    def leak(self, settings: Record) -> bool:
        """Whether a detector with these settings was shown this gold."""
        return any(
            isinstance(value, str) and value.partition("@")[0] == self.gold.name and "@" in value
            for value in settings.values()
        )

    def notes_on(self, entrant: Entrant) -> list[str]:
        run, made, notes = entrant.name, entrant.provenance, []
        if self.leak(made.settings) and made.findings.get("is_cross_validated"):
            notes.append(f"The run {run} learnt from this gold, but each article's answer comes from a fit without it.")
        elif self.leak(made.settings):
            notes.append(
                f"The run {run} was given this gold as a setting, so what it took from there is not a fair test."
            )
        if self.gold.provenance.proposals and run in self.gold.provenance.runs:
            notes.append(f"The gold's judges started from the proposals of {run}, which flatters it.")
        if made.task and made.task == self.gold.provenance.task:
            notes.append("The gold was frozen from this register, so this shows only what has changed since.")
        if self.sides:
            notes.append(
                "Disputes are open in the gold. Each figure is the mean of those against each judge's side of them."
            )
        if self.gold.provenance.order == LikeliestFirst.name:
            notes.append(
                "The gold's items were screened likeliest first, so they hold more wanted ones than the rest do."
            )
        for what, provenance in ((f"the run {run}", made), ("the gold", self.gold.provenance)):
            if provenance.unused_columns:
                notes.append(f"These columns of {what} are not scored: {', '.join(provenance.unused_columns)}.")
        return notes


def _own_days(entrant: Entrant) -> list[str]:
    """Where there is no dated news, the days of the events stand in."""
    form = entrant.kind.event_form
    return [date[:10] for found in entrant.candidates if form and (date := found.fields.get(form.date.name))]


def measure_names(tally: Tally) -> dict[str, str]:
    """A label for each formula that is reported."""
    names: dict[str, str] = {}
    for measure in tally.measures:
        if measure.family:
            names |= {f"{measure.key}.{part}": f"{measure.label}: {label}" for part, label in _PARTS.items()}
        else:
            names[measure.key] = measure.label
    return names


def figures_of(measure: Measure, estimates: Estimates) -> Any:
    """A figure or, for a family, one for each of its parts."""
    if not measure.family:
        return estimates.figure(measure.key, measure.undefined, measure.n, share=not lower_is_better(measure.key))
    return {
        part: estimates.figure(f"{measure.key}.{part}", measure.undefined, measure.n) for part in (*_PARTS, "f_beta")
    }


def curves(tallies: dict[str, Tally]) -> list[Lines]:
    series = {}
    for name, tally in tallies.items():
        if tally.curve is not None:
            kept = np.unique(np.linspace(0, len(tally.curve[0]) - 1, _CURVE_POINTS).astype(int))
            series[name] = (tally.curve[0][kept].tolist(), tally.curve[1][kept].tolist())
    chart = Lines("curve", "Precision and recall, most confident first", ("Recall", "Precision"), series)
    return [chart] if series else []


def evaluate(evaluator: Evaluator, entrant: Entrant, resampler: Resampler) -> Result:
    run, (tally,), beta = entrant.name, evaluator.score_all([entrant]), evaluator.contest.beta
    estimates = resampler.estimate(tally.sums, tally.formulas)
    figures = {measure.key: figures_of(measure, estimates) for measure in tally.measures}
    mistakes = cache(tally.mistakes)

    def behind(*sorts: str) -> list[Case]:
        return [mistake.case for sort in sorts or mistakes() for mistake in mistakes().get(sort, [])]

    parts = _PARTS | ({"f_beta": f"F{beta:g}"} if beta != 1 else {})
    families = [measure for measure in tally.measures if measure.family]
    scores = [
        Row([m.label, *(figures[m.key][part] for part in parts), m.n], partial(behind, *m.mistakes)) for m in families
    ]
    others = [Row([m.label, figures[m.key], m.n], partial(behind, *m.mistakes)) for m in tally.measures if not m.family]
    errors = [Row([sort, len(found)], partial(behind, sort)) for sort, found in mistakes().items()]
    tables = [
        Table("scores", "Precision and recall", ["Measure", *parts.values(), "Items"], scores),
        Table("measures", "Other measures", ["Measure", "Value", "Items"], others),
        Table("errors", "Errors", ["Sort of error", "Cases"], errors),
    ]
    bars = {label: [figures[measure.key][part] for measure in families] for part, label in _PARTS.items()}
    judged, total = tally.judged
    figures["judged"] = (
        Figure(judged / total, n=total, reason="it is a count, not an estimate")
        if total
        else Figure(None, reason="the run is empty")
    )
    title, method = (
        f"{run} against {evaluator.gold.reference}",
        f"{resampler.method} over {len(tally.units):,} {tally.unit_name}.",
    )
    if tally.findings:
        more = tally.findings()
        return Result(
            title,
            f"{more.summary} {_summary(tally, estimates)}.",
            figures | more.figures,
            [table for table in (*tables[:2], *more.tables, tables[2]) if table.rows or table.key != "measures"],
            notes=[*evaluator.notes_on(entrant), *tally.notes, *more.notes, method],
        )
    whole = counted(total, tally.judged_noun) if tally.judged_noun else evaluator.gold.kind.count(total)
    spoken_for = f"The gold speaks for {judged:,} of the run's {whole}"
    notes = [
        *evaluator.notes_on(entrant),
        *tally.notes,
        f"{spoken_for}; the rest {tally.unjudged}." if judged < total else f"{spoken_for}.",
        method,
    ]
    charts = [Bars("scores", "Precision, recall and F1", [m.label for m in families], bars)] if families else []
    summary = _summary(tally, estimates, sum(map(len, mistakes().values()))) + "."
    if judged < _MOST_OF_IT * total:
        summary += f" The gold speaks for only {100 * judged / total:.2g}% of the run."
    if "links_known" in figures and (known := figures["links_known"].value or 0) < _MOST_OF_IT:
        summary += f" It knows {100 * known:.2g}% of the run's links among its own articles."
    if evaluator.sides:
        summary += " Disputes are open, so this is the mean over the judges' sides."
    if evaluator.contest.coverage.judged is not None:
        summary += " This gold holds only what runs proposed, so it flatters recall."
    return Result(
        title, summary, figures, [t for t in tables if t.rows], [*charts, *tally.charts, *curves({run: tally})], notes
    )


def _summary(tally: Tally, estimates: Estimates, errors: int | None = None) -> str:
    reason = next((one.undefined for one in tally.measures if one.key == tally.headline.partition(".")[0]), "")
    figure = estimates.figure(tally.headline, reason)
    name = measure_names(tally)[tally.headline].replace(":", "")
    if figure.value is None:
        return f"{name} is {figure}"
    interval = (
        f", probably between {number(figure.low)} and {number(figure.high)}"
        if figure.low is not None and figure.high is not None and figure.low < figure.high
        else ""
    )
    to_do = "" if errors is None else f", with {counted(errors, 'error')} to look at"
    return f"{name} is {number(figure.value)}{interval}{to_do}"
