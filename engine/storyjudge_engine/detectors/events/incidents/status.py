"""Gives a mention its type and its status: a report, a follow-up, an old incident, a total, or no incident."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from math import log1p
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from storyjudge_engine.detectors.events.crises import crisis_strength
from storyjudge_engine.detectors.events.extraction import OWN, TITLE, lead_length, publication_day
from storyjudge_engine.detectors.events.extractor import Report
from storyjudge_engine.detectors.events.fusion.evidence import prominence
from storyjudge_engine.detectors.events.incident_mention import HARMS, IncidentMention
from storyjudge_engine.detectors.events.incidents.mentions import CURRENT_DAYS
from storyjudge_engine.detectors.events.taxonomy import TYPES
from storyjudge_engine.detectors.events.wording import STATUSES, TYPE_NAMES, Wording, WordingModels, meanings
from storyjudge_engine.learning.arrays import Floats
from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.learning.network import Network

_LEAST_TYPE = 0.005
_OWN_WORDING = 0.9  # Of the chance that it is no incident, the share that a project's own pattern takes away.
_FICTION = 0.2  # What is left of the other statuses.
_NARROWER = np.array([[other in TYPES.ancestors(one) for other in TYPE_NAMES] for one in TYPE_NAMES], float)
_KIN = np.array([[TYPES.root(one) == TYPES.root(other) for other in TYPE_NAMES] for one in TYPE_NAMES], float)


class Impression(NamedTuple):
    """What the wording of one or two passages suggests, as log chances with a row for each passage."""

    statuses: Floats
    types: Floats

    @property
    def current(self) -> float:
        """The chance that the likelier passage is about a current incident."""
        return float(np.exp(self.statuses[:, : STATUSES.index("old")]).sum(axis=1).max())

    @property
    def anything(self) -> float:
        """The chance that the likelier passage is about any incident, or about many."""
        return 1 - float(np.exp(self.statuses[:, STATUSES.index("none")]).min())


def impressions(passages: Sequence[Sequence[Wording]], models: WordingModels) -> list[Impression]:
    flat = [wording for wordings in passages for wording in wordings]
    vectors, ends = meanings(flat), np.cumsum(list(map(len, passages)), dtype=int)
    tables = (np.split(model.log_chances(flat, vectors), ends)[:-1] for model in models)
    return list(map(Impression, *tables))


def classified(
    mentions: Sequence[IncidentMention], seen: Sequence[Impression], status: Network, type_model: LinearModel
) -> list[IncidentMention]:
    """The same mentions with their statuses and types."""
    table = status.table_of_rows(list(map(status_features, mentions, seen)))
    found = []
    for mention, impression, chances in zip(mentions, seen, softmax(status.forward(table), axis=1), strict=True):
        types = zip(
            TYPE_NAMES, softmax(type_model.weighted_sum(type_features(mention, impression))).tolist(), strict=True
        )
        statuses = dict(zip(STATUSES, chances.tolist(), strict=True))
        if has_own_harm(mention.report):
            statuses["report"] += _OWN_WORDING * statuses["none"]
            statuses["none"] *= 1 - _OWN_WORDING
        # Reviews and drills are too rare in the labels to be learned, and read just like reports.
        if any(one.name == "fiction" and one.sentence == TITLE for one in mention.report.extraction.signals):
            statuses = {
                status: _FICTION * chance + (1 - _FICTION) * (status == "none") for status, chance in statuses.items()
            }
        found.append(replace(mention, statuses=statuses, types={name: p for name, p in types if p >= _LEAST_TYPE}))
    return found


def has_own_harm(report: Report) -> bool:
    """Whether its lead has victims by a pattern that a person has accepted, and that no fitted model has seen."""
    reach = lead_length(report.article)
    return any(OWN in one.marks and one.role in HARMS and one.sentence <= reach for one in report.extraction.mentions)


def type_features(mention: IncidentMention, impression: Impression) -> dict[str, Floats]:
    """A value for each type. The pack's words count alike for all, so rare types and new languages need no examples."""
    signals = [one for one in mention.report.extraction.signals if one.kind != "cue" and one.name in TYPE_NAMES]
    opening = min((signal.sentence for signal in signals), default=TITLE)
    features = {"wording": impression.types.mean(axis=0).clip(-9), "first": np.zeros(len(TYPE_NAMES))}
    for kind in ("type", "hint"):
        named = np.zeros(len(TYPE_NAMES))
        for signal in signals:
            if signal.kind == kind:
                named[TYPE_NAMES.index(signal.name)] += prominence(signal.sentence - opening + 1)
        named = np.tanh(1.5 * named)
        features |= {
            kind: named,
            f"narrower {kind}": (named @ _NARROWER).clip(0, 1),
            f"wider {kind}": (_NARROWER @ named).clip(0, 1),
        }
        features[f"{kind} of the family"] = (_KIN @ named).clip(0, 1)
    if signals:
        features["first"][TYPE_NAMES.index(min(signals, key=lambda one: (one.sentence, one.start)).name)] = 1
    return features


def status_features(mention: IncidentMention, impression: Impression) -> dict[str, float]:
    """Besides the wording's verdict, only what is the same in every language."""
    first, last = impression.statuses[[0, -1]].clip(-8)
    features: defaultdict[str, float] = defaultdict(float)
    for status, mean, difference in zip(STATUSES, (first + last) / 2, (first - last) / 2, strict=True):
        features[f"wording {status}"], features[f"title over lead {status}"] = mean, difference
    article, (phrases, signals, days) = mention.report
    opening = min([one.sentence for one in phrases] + [one.sentence for one in signals], default=TITLE)
    reach = lead_length(article) if mention.is_main else opening

    def note(name: str, value: float = 1) -> None:
        features[name] = max(features[name], value)

    for phrase in phrases:
        if phrase.sentence <= reach and phrase.role in (*HARMS, "arrested") and phrase.number != 0:
            standing = prominence(phrase.sentence) if mention.is_main else 1
            note(f"role {phrase.role}", phrase.reliability * standing)
            if phrase.role in HARMS:
                note("victims", log1p(min(phrase.number or 0, 100)) / 3 * standing)
                note("thousands", (phrase.number or 0) >= 1000 and phrase.role != "displaced")
                for mark in phrase.marks:
                    note(f"mark {mark}", standing)
    for signal in signals:
        if signal.sentence <= reach:
            name = f"cue {signal.name}" if signal.kind == "cue" else signal.kind
            note(f"{name} in {'title' if signal.sentence == TITLE else 'text'}", prominence(signal.sentence - opening))
    if published := publication_day(article):
        for day in days:
            if day.sentence <= reach and "event" in day.marks and "said" not in day.marks:
                note("old day" if (published - date.fromisoformat(day.day)).days > CURRENT_DAYS else "recent day")
    for toponym in mention.toponyms:
        if toponym.in_title and "demonym" not in toponym.marks:
            note("place in title", toponym.confidence)
    features["strength"] = crisis_strength(mention.report) * mention.is_main
    features["aside"] = not mention.is_main
    features["has text"] = len(impression.statuses) > 1
    features["no title"] = not article.title
    return features
