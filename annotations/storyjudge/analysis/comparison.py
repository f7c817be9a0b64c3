"""Several runs against one gold: which is better, how surely, and where."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import combinations

import numpy as np

from storyjudge.analysis.evaluation import Evaluator, curves, figures_of, measure_names
from storyjudge.measures.combining import on_common_units
from storyjudge.measures.resampling import Floats, Resampler, holm
from storyjudge.measures.tally import Mistake, Tally, lower_is_better
from storyjudge.model.results import Bars, Case, Figure, Result, Row, Table, number
from storyjudge.model.wording import choices
from storyjudge_engine.errors import StoryjudgeError

SIGNIFICANT = 0.05


def choose_measure(tally: Tally, measure: str | None) -> tuple[str, str]:
    """The formula's key and its label."""
    names, key = measure_names(tally), measure or tally.headline
    if key not in names:
        raise StoryjudgeError(f"No measure is called {key!r}. {choices(names)}")
    return key, names[key].replace(":", "")


def gap(tally: Tally, measure: str, first: Floats, second: Floats, resampler: Resampler) -> Figure:
    """The first system's value less the second's, with both resampled alike."""
    found = resampler.estimate(
        np.hstack([first, second]),
        lambda totals: {"gap": np.subtract(*(tally.value(t, measure) for t in np.hsplit(totals, 2)))},
    )
    return found.figure("gap", "the measure is undefined for one of them", share=False)


def compare(evaluator: Evaluator, runs: Sequence[str], resampler: Resampler, measure: str | None = None) -> Result:
    entrants = {run: evaluator.entrant(run) for run in runs}
    tallies = dict(zip(entrants, evaluator.score_all(list(entrants.values())), strict=True))
    if len(tallies) < 2:
        raise StoryjudgeError("Name at least two different runs to compare.")
    model = next(iter(tallies.values()))
    key, label = choose_measure(model, measure)
    estimates = {run: resampler.estimate(tally.sums, tally.formulas) for run, tally in tallies.items()}
    figures = {run: {m.key: figures_of(m, estimates[run]) for m in tally.measures} for run, tally in tallies.items()}
    mistakes = {run: cache(tally.mistakes) for run, tally in tallies.items()}

    def flat(run: str, name: str) -> Figure:
        family, _, part = name.rpartition(".")
        found: Figure = figures[run][name] if name in figures[run] else figures[run][family][part]
        return found

    def errors(run: str) -> list[Mistake]:
        return [mistake for found in mistakes[run]().values() for mistake in found]

    def only_one_makes(*runs: str) -> list[Case]:
        cases = []
        for run in runs:
            theirs = {_identity(mistake) for other in runs if other != run for mistake in errors(other)}
            own = (mistake.case for mistake in errors(run) if _identity(mistake) not in theirs)
            cases += [replace(case, detail=f"Only in “{run}”. {case.detail}") for case in own]
        return cases

    family = key.rpartition(".")[0]
    shown = [name for name in measure_names(model) if name == key or (family and name.startswith(f"{family}."))]
    names = {name: text.replace(":", "") for name, text in measure_names(model).items()}
    rows = [
        Row([run, *(flat(run, name) for name in shown)], partial(lambda r: [m.case for m in errors(r)], run))
        for run in tallies
    ]
    every = [
        Row([text, *(flat(run, name) for run in tallies)], partial(only_one_makes, *tallies))
        for name, text in names.items()
    ]

    sums = dict(zip(tallies, on_common_units(list(tallies.values()))[1], strict=True))
    sign = 1 if lower_is_better(key) else -1
    best_first = sorted(tallies, key=lambda run: (flat(run, key).value is None, sign * (flat(run, key).value or 0)))
    pairs = list(combinations(best_first, 2))
    raw = [resampler.paired_p(sums[a], sums[b], partial(model.value, name=key)) for a, b in pairs]
    gaps, corrected = [gap(model, key, sums[a], sums[b], resampler) for a, b in pairs], holm(raw)
    tests = [
        Row(
            [*pair, difference, _p(p), _p(held), "yes" if held and held < SIGNIFICANT else "no"],
            partial(only_one_makes, *pair),
        )
        for pair, difference, p, held in zip(pairs, gaps, raw, corrected, strict=True)
    ]
    test_note = f"Paired randomisation tests on {label}, two-sided, with Holm's correction for {len(pairs)} in all."
    return Result(
        f"{', '.join(tallies)} against {evaluator.gold.reference}",
        _summary(label, pairs[0], gaps[0], corrected[0]),
        {
            "measure": key,
            "runs": figures,
            "tests": [
                {"runs": pair, "difference": difference, "p": p, "p_holm": held}
                for pair, difference, p, held in zip(pairs, gaps, raw, corrected, strict=True)
            ],
        },
        [
            Table("runs", "Runs", ["Run", *(names[name] for name in shown)], rows),
            Table(
                "tests",
                "Differences",
                ["Run", "Other run", "Difference", "p", "Corrected p", "Significant"],
                tests,
                test_note,
            ),
            Table("measures", "Every measure", ["Measure", *tallies], every),
        ],
        [
            Bars(
                "runs",
                "The runs side by side",
                [names[n] for n in shown],
                {run: [flat(run, n) for n in shown] for run in tallies},
            ),
            *curves(tallies),
        ],
        [
            *(note for entrant in entrants.values() for note in evaluator.notes_on(entrant)),
            *(model.notes if model.findings else ()),
            *(f"{run}: {tally.findings().summary}" for run, tally in tallies.items() if tally.findings),
            "The gold speaks for "
            + "; ".join(f"{t.judged[0]:,} of the {t.judged[1]:,} in {run}" for run, t in tallies.items())
            + ".",
            f"{resampler.method} over {model.unit_name}.",
        ],
    )


def _identity(mistake: Mistake) -> Hashable:
    case = mistake.case
    return mistake.unit, case.title, case.detail, frozenset(map(frozenset, case.articles.values()))


def _p(value: float | None) -> str:
    return "undefined" if value is None else "< 0.001" if value < 0.001 else f"{value:.3f}"


def _summary(label: str, pair: tuple[str, str], difference: Figure, p: float | None) -> str:
    if difference.value is None or p is None:
        return f"{label} is undefined for {pair[1]}, so the runs cannot be ranked."
    if abs(difference.value) < 1e-12:
        return f"{pair[0]} and {pair[1]} are level on {label}."
    sure = "which is more than chance explains" if p < SIGNIFICANT else "but chance could explain that"
    lead = f"{pair[0]} leads {pair[1]} by {number(abs(difference.value))} {label}"
    return f"{lead}, {sure} (corrected p {'' if p < 0.001 else '= '}{_p(p)})."
