"""Fits the model that links mentions into incidents, and the one that gives an incident its confidence."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier

from storyjudge_engine.detectors.events.incident_mention import IncidentMention
from storyjudge_engine.detectors.events.incidents.grouping import Pairs, group_mentions
from storyjudge_engine.detectors.events.incidents.linking import UNFITTED
from storyjudge_engine.detectors.events.incidents.profiles import Profiles, in_any_language
from storyjudge_engine.learning.arrays import Bools, Floats, members
from storyjudge_engine.learning.network import Network
from storyjudge_engine.records import Candidate
from training.fit_places import Example
from training.incident_corpora import Period
from training.networks import ensemble, fit_mlp, for_raw_inputs

_NONE = -1
_TRANSLATED = 0.2  # The share of pairs that are shown again as if they were in two languages.


class Stream(NamedTuple):
    """A period's mentions that are worth linking."""

    period: Period
    mentions: list[IncidentMention]
    profiles: Profiles


class Links(NamedTuple):
    features: Mapping[str, Floats]
    right: Bools
    weights: Floats


def fit_link(streams: Sequence[Stream]) -> Network:
    """First from the groups that right links make, and then also from those that the first fit makes."""
    links = [found for stream in streams for found in _links(stream, None)]
    first = _fit(links, 1)
    return _fit(links + [found for stream in streams for found in _links(stream, first)], 6)


def _links(stream: Stream, model: Network | None) -> list[Links]:
    period, links, seen = stream.period, [], set[tuple[int, ...]]()
    truth = np.array(
        [period.incidents_of.get(one.article.id, [_NONE])[0] if one.is_main else _NONE for one in stream.mentions]
    )
    is_unknown = np.array(
        [not one.is_main or len(period.incidents_of.get(one.article.id, ())) > 1 for one in stream.mentions]
    )

    def chances_of(pairs: Pairs) -> Floats:
        groups = members(pairs.labels)
        own = np.array([Counter(truth[rows].tolist()).most_common(1)[0][0] for rows in groups])
        unknown = np.array([is_unknown[rows].all() for rows in groups])
        small, large = own[pairs.small], own[pairs.large]
        right = (small == large) & (small != _NONE)
        keys = [
            (groups[a][0], len(groups[a]), groups[b][0], len(groups[b]).bit_length())
            for a, b in zip(pairs.small, pairs.large, strict=True)
        ]
        # Two articles that are about no incident may or may not be about the same thing.
        known = (np.maximum(small, large) != _NONE) & ~unknown[pairs.small] & ~unknown[pairs.large]
        known &= np.array([key not in seen for key in keys])
        seen.update(keys)
        sizes = np.bincount(truth + 1)[np.maximum(small, large) + 1]
        weights = np.where(
            right, np.minimum(1, (5 / sizes) ** 0.5), np.where(np.minimum(small, large) == _NONE, 0.3, 1)
        )
        links.append(
            Links({name: column[known] for name, column in pairs.features.items()}, right[known], weights[known])
        )
        if model:
            return model.probabilities(model.table_of_columns(pairs.features))
        return np.asarray(right * (0.5 + pairs.features["words"]))

    group_mentions(stream.profiles, np.arange(len(stream.mentions)), chances_of)
    return links


def _fit(links: Sequence[Links], networks: int) -> Network:
    names = sorted({*links[0].features} - UNFITTED.keys())
    columns = {name: np.concatenate([one.features[name] for one in links]) for name in links[0].features}
    right, weights = np.concatenate([one.right for one in links]), np.concatenate([one.weights for one in links])
    draws = np.random.default_rng(0).random((2, len(right)))
    # Most pairs are plainly apart, and a sample of those teaches as much.
    is_plain = ~right & (columns["words"] < 0.15) & (columns["places"] < 0.1)
    kept, weights = ~is_plain | (draws[0] < 0.25), np.where(is_plain, 4 * weights, weights)
    again = kept & (draws[1] < _TRANSLATED)
    foreign = in_any_language(columns, np.zeros(len(right), np.float32))
    table = np.column_stack([np.r_[columns[name][kept], foreign[name][again]] for name in names]).astype(np.float32)
    right, weights = np.r_[right[kept], right[again]], np.r_[weights[kept], weights[again]]
    means, scales = table.mean(axis=0), np.maximum(table.std(axis=0), 0.2)
    options = {"solver": "lbfgs", "alpha": 30.0, "max_iter": 80}
    models = [MLPClassifier((12,), random_state=seed, **options) for seed in range(networks)]
    fitted = ensemble([fit_mlp(model, (table - means) / scales, right, weights) for model in models])
    limits = np.array([table.min(axis=0), table.max(axis=0)])
    return for_raw_inputs(fitted, means, scales, features=names, limits=limits)


def matches(period: Period, events: Sequence[Candidate]) -> dict[int, int]:
    """The place in the period's incidents of the one that each event stands for, by the event's place.

    At least half its articles must be about it. A firm incident takes only the event that has most of its articles.
    """
    claims = sorted(
        (
            bool(period.incidents[incident].get("optional")),
            -shared,
            len(period.incidents[incident]["article_ids"]),
            incident,
            place,
        )
        for place, event in enumerate(events)
        for incident, shared in Counter(
            one for key in event.article_ids for one in period.incidents_of.get(key, ())
        ).items()
        if 2 * shared >= len(event.article_ids)
    )
    found: dict[int, int] = {}
    for is_optional, _, _, incident, place in claims:
        if place not in found and (is_optional or incident not in found.values()):
            found[place] = incident
    return found


def confidence_examples(
    period: Period, events: Sequence[Candidate], features: Sequence[Mapping[str, float]]
) -> Iterator[Example]:
    """Events for borderline incidents are neither right nor wrong."""
    found = matches(period, events)
    for place, evidence in enumerate(features):
        if place not in found or not period.incidents[found[place]].get("optional"):
            yield Example(evidence, place in found, 1.0)
