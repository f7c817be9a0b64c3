"""Turns mentions into incidents, with the help of the stories that their articles are in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from storyjudge_engine.detectors.events.incidents.grouping import Pairs, group_mentions
from storyjudge_engine.detectors.events.incidents.mentions import IncidentMention
from storyjudge_engine.detectors.events.incidents.profiles import Profiles
from storyjudge_engine.learning.arrays import Floats, members
from storyjudge_engine.learning.network import Network
from storyjudge_engine.progress import Progress, silent

_SAME_STORY = 1.0  # Log odds.
_LEAST_CURRENT = 0.25


class Incident(NamedTuple):
    mentions: list[IncidentMention]  # In order of time.
    doubt: float = 0.0  # The chance that it is only part of a larger one.


def is_worth_linking(mention: IncidentMention) -> bool:
    """An aside that only recalls an incident says too little to tell which."""
    return mention.current >= _LEAST_CURRENT if mention.is_main else mention.reporting >= 0.5


def link_mentions(
    mentions: Sequence[IncidentMention], profiles: Profiles, model: Network, progress: Progress = silent
) -> list[Incident]:
    def chances_of(pairs: Pairs) -> Floats:
        odds = model.log_odds(model.table_of_columns(pairs.features))
        return np.asarray(expit(odds + _SAME_STORY * pairs.features["story"]))

    labels, doubts = group_mentions(profiles, np.arange(len(mentions)), chances_of, progress)
    return [Incident([mentions[row] for row in rows], doubt) for rows, doubt in zip(members(labels), doubts.tolist(), strict=True)]
