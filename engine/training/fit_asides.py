"""Fits the model that tells whether a clause is about another incident than its article's main one."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from storyjudge_engine.detectors.events.incidents.mentions import Clause
from storyjudge_engine.learning.linear import BIAS, LinearModel
from storyjudge_engine.learning.logistic import fit_logistic
from training.incident_corpora import MAIN, ClauseLabel

# The labels are few, and lack some sorts of clause. So the fit starts from what each piece of evidence plainly means.
_PRIOR = {
    BIAS: -3.0,
    "cue recall": 1.5,
    "cue turn": 1.5,
    "recall with a type": 1.5,
    "turn with a type": 1.0,
    "type and toll": 0.5,
    "cue separate": 3.0,
    "cue addition": 0.3,
    "mark past": 0.7,
    "mark relative": 0.3,
    "mark definite": -0.7,
    "mark denied": -1.0,
    "old": 3.0,
    "no victims": -0.5,
    "same count": -3.0,
    "other count": 0.7,
    "far larger count": 1.5,
    "toll unlike the lead": 2.0,
    "same day": -1.0,
    "other day": 1.5,
    "same type": -0.3,
    "other type": 0.7,
    "other family": 2.0,
    "same place": -1.5,
    "other place": 0.5,
    "other region": 1.0,
    "other country": 2.0,
    "after an aside": 1.0,
}
PRIOR = LinearModel.rounded(_PRIOR, _PRIOR.values())
_SPREAD = 0.7


def labels_of(clause: Clause, labels: Sequence[ClauseLabel]) -> Iterator[ClauseLabel]:
    return (
        one for one in labels if one.in_title == clause.in_title and clause.start < one.end and one.start < clause.end
    )


def fit_aside(examples: Sequence[tuple[Mapping[str, float], ClauseLabel]]) -> LinearModel:
    names = sorted({*_PRIOR, *(name for features, _ in examples for name in features)})
    table = np.array([[{**features, BIAS: 1}.get(name, 0) for name in names] for features, _ in examples], float)
    weights = fit_logistic(
        table,
        np.array([label.status != MAIN for _, label in examples]),
        np.array([_PRIOR.get(name, 0) for name in names]),
        np.full(len(names), _SPREAD),
        sample_weights=np.array([label.weight for _, label in examples]),
    )
    return LinearModel.rounded(names, weights)
