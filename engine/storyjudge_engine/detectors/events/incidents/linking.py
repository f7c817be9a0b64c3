"""Turns mentions into incidents, with the help of the stories that their articles are in."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from storyjudge_engine.detectors.events.incident_mention import HARMS, IncidentMention
from storyjudge_engine.detectors.events.incidents.grouping import Pairs, group_mentions
from storyjudge_engine.detectors.events.incidents.profiles import Profiles
from storyjudge_engine.learning.arrays import Floats, members
from storyjudge_engine.learning.network import Network
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Article

# Log odds beside the fitted ones. Stories stay out of the fit, so that any run of them will do, and no labelled period
# mixes languages. The last three were set on periods left out of a fit.
UNFITTED = {
    "story": 1.2,
    "story of full texts": 0.7,
    "foreign names": 3.0,
    "other country": -2.0,
    "other town": -1.5,
    "only words": -1.0,
}
# The fit gives conflicts too little, since digests of several incidents blur them in the labels. It never sees two
# mentions of one article, and on periods that it has not seen it trusts like words in one language too much.
_CONFLICTS = {"other act": -3.0, "country differs": -1.0, "article": -5.0, "language": -0.5}
_LEAST_CURRENT = 0.25
_STORY_SHARE = 0.65


class Incident(NamedTuple):
    mentions: list[IncidentMention]  # In order of time.
    doubt: float = 0.0  # The chance that it is only part of a larger one.
    quiet: Sequence[Article] = ()  # Articles that are about it by their story, though they tell nothing of it.


def is_worth_linking(mention: IncidentMention, only_current: bool = True) -> bool:
    """An aside that only alludes to an incident says too little to tell which."""
    if only_current:
        return mention.current >= _LEAST_CURRENT if mention.is_main else mention.reporting >= 0.5
    has_count = any(one.role in HARMS and one.number for one in mention.report.extraction.mentions)
    return mention.is_main or (has_count and mention.statuses["none"] < 0.5)


def link_chances(pairs: Pairs, model: Network) -> Floats:
    odds = model.log_odds(model.table_of_columns(pairs.features))
    return np.asarray(
        expit(odds + sum(weight * pairs.features[name] for name, weight in (UNFITTED | _CONFLICTS).items()))
    )


def link_mentions(
    mentions: Sequence[IncidentMention], profiles: Profiles, model: Network, progress: Progress = silent
) -> list[Incident]:
    chances_of = partial(link_chances, model=model)
    labels, doubts = group_mentions(profiles, np.arange(len(mentions)), chances_of, progress)
    return [
        Incident([mentions[row] for row in rows], doubt)
        for rows, doubt in zip(members(labels), doubts.tolist(), strict=True)
    ]


def with_story_mates(incidents: Sequence[Incident], stories: Sequence[Sequence[Article]]) -> list[Incident]:
    """A story that is mainly about one incident gives it those of its articles which no incident has."""
    number_of = {
        mention.article.id: number
        for number, incident in enumerate(incidents)
        for mention in incident.mentions
        if mention.is_main
    }
    quiet: defaultdict[int, list[Article]] = defaultdict(list)
    for story in stories:
        for number, count in Counter(number_of[one.id] for one in story if one.id in number_of).most_common(1):
            if count >= _STORY_SHARE * len(story):
                quiet[number] += [article for article in story if article.id not in number_of]
    return [incident._replace(quiet=quiet[number]) for number, incident in enumerate(incidents)]


def settled_incidents(
    mentions: Sequence[IncidentMention], worthy: Sequence[IncidentMention], stories: Sequence[Sequence[Article]]
) -> list[Incident]:
    """One for each story that has a worthy main mention, with the main mentions of all its articles."""
    main = {mention.article.id: mention for mention in mentions if mention.is_main}
    wanted = {mention.article.id for mention in worthy if mention.is_main}
    return [
        Incident([main[one.id] for one in story if one.id in main], quiet=[one for one in story if one.id not in main])
        for story in stories
        if any(article.id in wanted for article in story)
    ]
