"""Sweeping a detector's settings: choose on one half of a gold, and report on the other."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import closing
from functools import partial
from hashlib import blake2b
from itertools import product
from typing import Any, Literal

import numpy as np

from storyjudge.analysis.comparison import choose_measure, gap
from storyjudge.analysis.evaluation import Evaluator
from storyjudge.analysis.trials import Trials
from storyjudge.measures.combining import on_common_units
from storyjudge.measures.resampling import Floats, Resampler
from storyjudge.measures.tally import Tally, lower_is_better
from storyjudge.model.results import Bars, Case, Figure, Result, Row, Table
from storyjudge.runs.detecting import Detection
from storyjudge_engine.contract import Settings
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate

Sweep = Literal["grid", "one-at-a-time"]
MOST_TRIALS = 500
_LEAST_UNITS = 8
_CHARTED = 16


class _Scores:
    def __init__(
        self, trials: Trials, score: Callable[[Sequence[Candidate]], Tally], resampler: Resampler, measure: str | None
    ) -> None:
        self._trials, self._score, self._resampler, self._measure = trials, score, resampler, measure
        self.tallies: dict[Settings, Tally] = {}

    def best(self, rivals: Sequence[Settings]) -> Settings:
        """The first wins a tie."""
        new = [settings for settings in dict.fromkeys(rivals) if settings not in self.tallies]
        with closing(self._trials.run(new)) as results:
            for settings, found in zip(new, results, strict=True):
                tally = self.tallies[settings] = self._score(found)
                if len(tally.units) < _LEAST_UNITS:
                    raise StoryjudgeError(
                        f"The gold is too small to split: tuning needs at least {_LEAST_UNITS} {tally.unit_name}."
                    )
                choose_measure(tally, self._measure)  # A misspelt one is reported after one trial, not after all.
        return max(rivals, key=self.merit)

    def for_choosing(self, units: Sequence[Hashable]) -> Any:
        """A seeded half that depends only on each unit's name, so it is the same for every trial."""
        digests = (blake2b(f"{self._resampler.seed}/{unit}".encode(), digest_size=1).digest() for unit in units)
        return np.array([digest[0] % 2 == 0 for digest in digests], dtype=bool)

    def merit(self, settings: Settings) -> float:
        """The measure on the choosing half, turned so that more is better."""
        tally = self.tallies[settings]
        key = choose_measure(tally, self._measure)[0]
        value = float(tally.value(tally.sums[self.for_choosing(tally.units)].sum(axis=0, keepdims=True), key)[0])
        return -math.inf if math.isnan(value) else -value if lower_is_better(key) else value


def tune(
    detection: Detection,
    evaluator: Evaluator,
    vary: Mapping[str, Sequence[Any]],
    fixed: Mapping[str, Any],
    sweep: Sweep,
    resampler: Resampler,
    measure: str | None,
) -> Result:
    detector = detection.detector
    kind = detection.kind(detector.configure(fixed))
    evaluator.check_kind(kind, f"The detector {detector.name}")
    if not vary or not all(vary.values()):
        raise StoryjudgeError("Give at least one setting to vary, with its values.")
    planned = 1 + (math.prod if sweep == "grid" else sum)(map(len, vary.values()))
    if planned > MOST_TRIALS + 1:
        raise StoryjudgeError(
            f"That is {planned - 1:,} trials, and the limit is {MOST_TRIALS}. Vary one setting at a time."
        )

    def configured(values: Mapping[str, Any]) -> Settings:
        settings = detector.configure(values)
        sources = detection.sources(settings).values()
        if any(source.role == "gold" and source.name == evaluator.gold.name for source in sources):
            raise StoryjudgeError(
                f"The detector would be shown {evaluator.gold.name!r}, the gold that it is tuned against."
            )
        return settings

    evaluator.set_news(detection.articles)
    scores = _Scores(Trials(detection, planned, resampler.progress), partial(evaluator.score, kind), resampler, measure)
    start = best = configured(fixed)
    if sweep == "grid":
        grid = [configured({**fixed, **dict(zip(vary, values, strict=True))}) for values in product(*vary.values())]
        best = scores.best([start, *grid])
    else:
        for name, values in vary.items():
            kept = best.model_dump(exclude_unset=True)
            best = scores.best([best, *(configured({**kept, name: value}) for value in values)])
    return _result(
        scores,
        start,
        best,
        list(vary),
        resampler,
        measure,
        f"Tuning {detector.name} against {evaluator.gold.reference}",
    )


def _result(
    scores: _Scores,
    start: Settings,
    best: Settings,
    varied: list[str],
    resampler: Resampler,
    measure: str | None,
    title: str,
) -> Result:
    model = scores.tallies[start]
    key, label = choose_measure(model, measure)
    units, padded = on_common_units(list(scores.tallies.values()))
    sums, choosing = dict(zip(scores.tallies, padded, strict=True)), scores.for_choosing(units)

    def figure(half: Floats) -> Figure:
        return resampler.estimate(half, lambda totals: {key: model.value(totals, key)}).figure(
            key, "that half has nothing to score"
        )

    def shown(settings: Settings) -> str:
        return ", ".join(f"{name}={getattr(settings, name)}" for name in varied)

    def row(settings: Settings) -> Row:
        def errors() -> list[Case]:
            return [mistake.case for found in scores.tallies[settings].mistakes().values() for mistake in found]

        marks = ", ".join(["winner"] * (settings == best) + ["start"] * (settings == start))
        return Row([*(str(getattr(settings, name)) for name in varied), *halves[settings], marks], errors)

    halves = {settings: (figure(sums[settings][choosing]), figure(sums[settings][~choosing])) for settings in sums}
    ranked = sorted(sums, key=lambda settings: (-scores.merit(settings), settings != best))
    gain = gap(model, key, sums[best][~choosing], sums[start][~choosing], resampler)
    outcome = "The starting settings win." if best == start else f"{shown(best)} wins."
    versus = "" if best == start else f", which differs from the start by {gain}"
    charted = [settings for settings in sums if settings in ranked[:_CHARTED]]
    series = {"Choosing half": [halves[s][0] for s in charted], "Held-out half": [halves[s][1] for s in charted]}
    return Result(
        title,
        f"{outcome} On the held-out half, {label} is {halves[best][1]}{versus}.",
        {"measure": key, "best": best.model_dump(exclude_defaults=True), "held_out": halves[best][1], "gain": gain},
        [Table("trials", "Trials", [*varied, "Choosing half", "Held-out half", "Role"], list(map(row, ranked)))],
        [Bars("trials", label, list(map(shown, charted)), series)],
        [
            f"The {model.unit_name} were split at random: {int(choosing.sum()):,} to choose by "
            f"and {int((~choosing).sum()):,} held out. "
            "Quote the winner's held-out figure; the best of the choosing half flatters.",
            f"{resampler.method}.",
        ],
    )
