"""The fitted models that `events` uses. engine/training has the steps that fit them."""

from functools import cache
from typing import NamedTuple

from storyjudge_engine.detectors.events.wording import WordingModel, WordingModels
from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.learning.network import Network
from storyjudge_engine.learning.weights import load_weights, weights_file


class MentionModels(NamedTuple):
    """For finding and classifying mentions."""

    wording: WordingModels
    aside: LinearModel  # Whether a clause tells of another incident than its article's main one.
    status: Network
    type: LinearModel


class FusionModels(NamedTuple):
    """For choosing among a slot's possible values."""

    counts: Network
    date: Network
    place: LinearModel


class IncidentModels(NamedTuple):
    link: Network  # Whether two groups of mentions are one incident.
    confidence: LinearModel


class Models(NamedTuple):
    mentions: MentionModels
    fusion: FusionModels
    incidents: IncidentModels


@cache
def shipped_models() -> Models:
    (wording, aside, status, kind), (count, date, place), (link, confidence) = load_weights(weights_file("events"))
    return Models(
        MentionModels(
            WordingModels(*(WordingModel(**one) for one in wording)),
            LinearModel(**aside),
            Network(**status),
            LinearModel(**kind),
        ),
        FusionModels(Network(**count), Network(**date), LinearModel(**place)),
        IncidentModels(Network(**link), LinearModel(**confidence)),
    )
