"""OVERLAP: how far the events that are read from a story's steps agree."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.boundaries.steps import Gap, Step
from storyjudge_engine.detectors.events.settings import EVENTS
from storyjudge_engine.learning.arrays import Floats
from storyjudge_engine.records import Candidate
from storyjudge_engine.text.words import words

_READ = 3  # Articles of a step.
_SENTENCES = 6
_SLOTS = ("type", "date", "place", "killed", "injured", "victims", "perpetrators")


def events_of(steps: Sequence[Step], context: Context) -> dict[str, Candidate]:
    """The event of each step that reports one, by the id of the step's first article."""
    read = [step[:_READ] for step in steps]
    named = {"stories": [Candidate(tuple(article.id for article in step)) for step in read]}
    events = EVENTS.detect(
        list({article.id: article for step in read for article in step}.values()),
        EVENTS.configure({"stories": "steps", "only_current": False, "sentences": _SENTENCES}),
        context.inner(named),
    )
    return {key: event for event in events for key in event.article_ids}


def agreements(events: Sequence[Candidate | None]) -> dict[str, Floats]:
    """For each slot and two steps, from 1 (surely the same value) to -1 (surely not). 0 if either has none."""
    found = {}
    for slot in _SLOTS:
        values = [_values(slot, event.fields) if event else set() for event in events]
        sure = np.array([event.details["confidence"].get(slot, 0) if event else 0 for event in events], float)
        signs = [[_sign(one, other) for one in values] for other in values]
        found[slot] = np.array(signs) * np.sqrt(np.outer(sure, sure))
    return found


def _sign(one: set[Any], other: set[Any]) -> int:
    if not one or not other:
        return 0
    return -1 if one.isdisjoint(other) else 1


def _values(slot: str, fields: Mapping[str, Any]) -> set[Any]:
    value = fields.get(slot)
    if not isinstance(value, list):
        return set() if value is None else {value}
    entities = value[:1] if slot == "place" else value  # The rest of a place is the region around it.
    return {word for spellings in entities for word in words(spellings[0])[-1:]}


def overlap_features(gap: Gap, agreement: Mapping[str, Floats]) -> dict[str, float]:
    features = {}
    for slot, pairs in agreement.items():
        features[f"{slot} near"] = float(pairs[gap.near].mean())
        features[f"{slot} wide"] = float(pairs[gap.wide].mean())
    overall = np.mean(list(agreement.values()), axis=0)
    features["event adjacent"] = float(overall[gap.step - 1, gap.step])
    # A new event is one that its reports agree on, and that the story has not had before.
    features["event before"] = float(overall[gap.step - 1, gap.near.before].mean())
    features["event after"] = float(overall[gap.step, gap.near.after].mean())
    features["event with past"] = float(overall[gap.step, : gap.step].max())
    return features
