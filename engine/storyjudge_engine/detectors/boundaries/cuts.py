"""CUTS: how the wording of a story's steps differs, and the curve that shows it."""

from math import log

import numpy as np

from storyjudge_engine.detectors.boundaries.steps import Gap
from storyjudge_engine.detectors.boundaries.wording import StepSimilarities
from storyjudge_engine.learning.arrays import Floats

_FLOOR = 0.02  # Likeness below this is noise, which a logarithm would magnify.


def curve_of(similarity: StepSimilarities) -> Floats:
    """A value for each step, such that differences best match the steps' distances: classical scaling to one axis."""
    lengths = np.sqrt(np.maximum(np.diag(similarity.sums), 1e-9), dtype=float)
    cosines = similarity.sums / np.outer(lengths, lengths)
    values, axes = np.linalg.eigh(cosines - cosines.mean(axis=0) - cosines.mean(axis=1)[:, None] + cosines.mean())
    curve = axes[:, -1] * np.sqrt(max(values[-1], 0))
    return np.asarray(curve if curve[-1] >= curve[0] else -curve)


def cuts_features(gap: Gap, curve: Floats, similarities: dict[str, StepSimilarities], bare: float) -> dict[str, float]:
    """`bare` is the story's share of headlines with little or no text, whose likeness has another scale."""
    features = {"curve jump": abs(float(curve[gap.step] - curve[gap.step - 1]))}
    for reach, (before, after) in (("near", gap.near), ("wide", gap.wide)):
        features[f"curve {reach}"] = abs(float(curve[after].mean() - curve[before].mean()))
    # One axis cannot keep more than two events apart, so the likenesses behind the curve count too.
    for name, similarity in similarities.items():
        found = {
            "near across": similarity.between(*gap.near),
            "wide across": similarity.between(*gap.wide),
            "near before": similarity.within(gap.near.before),
            "near after": similarity.within(gap.near.after),
            "wide before": similarity.within(gap.wide.before),
            "wide after": similarity.within(gap.wide.after),
            "all across": similarity.between(slice(gap.step), slice(gap.step, None)),
            "first with past": similarity.closest(gap.step, slice(gap.step)),
            "first with next": similarity.closest(gap.step, gap.wide.after),
            "last with past": similarity.closest(gap.step - 1, gap.wide.before),
        }
        features |= {f"{name} {what}": log(max(value, 0) + _FLOOR) for what, value in found.items()}
    return features | {f"{name} in headlines": value * bare for name, value in {**features, "bias": 1}.items()}
