"""Learning from people's decisions which events they want, and what they call them.

Each is a logistic regression that starts from the detector's own answer, so a few decisions change little.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from storyjudge.kinds.base import Kind
from storyjudge.model.fields import Count, Field
from storyjudge.register.event import Event
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.learning.logistic import fit_logistic
from storyjudge_engine.records import Candidate
from storyjudge_engine.text.words import words

_LEAST_DECISIONS = 3  # Of each sort.
_MOST_DECISIONS = 2000  # The latest.
_MOST_FEATURES = 400
_FACT_SPREAD, _WORD_SPREAD = 1.2, 0.6  # Of the prior on each weight.
_RELABELLING_ODDS = -2.0  # Before anything is learned.
_HEADLINES = 3


class Lessons:
    def __init__(self, kind: Kind, events: Sequence[Event], articles: ArticleStore) -> None:
        self._kind, self._articles = kind, articles
        decided = [event for event in events if event.status != "proposed" and not event.proposal.by_hand]
        self._decided = sorted(decided, key=lambda event: event.steps[-1].created)[-_MOST_DECISIONS:]
        self._labelled = [f for f in kind.fields if not f.is_list and (f.options or kind.usual_values(f))]

    def applied(self, found: Sequence[Candidate]) -> list[Candidate]:
        """`details["taught"]` keeps what the detector itself said."""
        found = list(map(untaught, found))
        if not self._decided or not found:
            return found
        examples = [untaught(event.proposal.found) for event in self._decided]
        table, spreads = self._table(examples, found)
        known, new = table[: len(examples)], table[len(examples) :]
        taught: list[dict[str, object]] = [{} for _ in found]
        accepted = np.array([event.status == "accepted" for event in self._decided])
        if min(accepted.sum(), (~accepted).sum()) >= _LEAST_DECISIONS:
            weights = fit_logistic(known, accepted, np.zeros(len(spreads)), spreads, offsets=_log_odds(examples))
            for changes, chance in zip(taught, expit(_log_odds(found) + new @ weights).tolist(), strict=True):
                changes["score"] = min(round(chance, 2), 0.99)
        for field, old, label, rows, answers in self._relabellings(examples):
            weights = fit_logistic(known[rows], answers, np.zeros(len(spreads)), spreads, offsets=_RELABELLING_ODDS)
            for at in np.flatnonzero(_RELABELLING_ODDS + new @ weights > 0).tolist():
                if found[at].fields.get(field.name) == old:
                    taught[at].setdefault(field.name, label)
        return [_changed(one, changes) for one, changes in zip(found, taught, strict=True)]

    def _relabellings(
        self, examples: Sequence[Candidate]
    ) -> Iterator[tuple[Field, object, object, list[int], np.ndarray]]:
        """Each label that people keep changing to another, with the accepted events that had it."""
        accepted = [at for at, event in enumerate(self._decided) if event.status == "accepted"]
        for field in self._labelled:
            ours = {at: examples[at].fields.get(field.name) for at in accepted}
            theirs = {at: self._decided[at].candidate.fields.get(field.name) for at in accepted}
            for (old, label), times in Counter((ours[at], theirs[at]) for at in accepted).most_common():
                if times >= _LEAST_DECISIONS and label and not field.matches(old, label):
                    rows = [at for at in accepted if ours[at] == old]
                    yield field, old, label, rows, np.array([theirs[at] == label for at in rows])

    def _table(self, examples: Sequence[Candidate], found: Sequence[Candidate]) -> tuple[np.ndarray, np.ndarray]:
        """A row for each, and the spread of each column's prior."""
        everything = [*examples, *found]
        headlines = self._articles.headlines([id_ for one in everything for id_ in one.article_ids[:_HEADLINES]])
        rows = [dict.fromkeys(self._features(one, headlines)) for one in everything]
        uses = Counter(feature for row in rows[: len(examples)] for feature in row)
        features = [feature for feature, times in uses.most_common(_MOST_FEATURES) if times > 1]
        table = np.array([[feature in row for feature in features] for row in rows], float).reshape(len(rows), -1)
        return table, np.array([_WORD_SPREAD if isinstance(one, str) else _FACT_SPREAD for one in features])

    def _features(self, found: Candidate, headlines: Mapping[str, str]) -> Iterator[Hashable]:
        """Words are text, and facts are tuples."""
        yield ("any",)
        yield "articles", min(len(found.article_ids), 3)
        yield "family", str(found.details.get("family"))
        for field in self._kind.fields:
            value = found.fields.get(field.name)
            if field in self._labelled:
                yield field.name, field.key(value)
            elif isinstance(field, Count) and value:
                yield (field.name,)
        if place := self._kind.named_place(found):
            yield from (("place", name) for name in place.names)
        for id_ in found.article_ids[:_HEADLINES]:
            yield from (word for word in words(headlines.get(id_, "")) if len(word) > 3)


def _log_odds(found: Sequence[Candidate]) -> np.ndarray:
    return np.asarray(logit(np.clip([0.5 if one.score is None else one.score for one in found], 0.02, 0.98)))


def _changed(found: Candidate, changes: Mapping[str, object]) -> Candidate:
    if not changes:
        return found
    own = {**found.fields, "score": found.score}
    values = {name: value for name, value in changes.items() if name != "score"}
    details = {**found.details, "taught": {name: own.get(name) for name in changes}}
    score = changes.get("score", found.score)
    assert isinstance(score, float | None)
    return Candidate(found.article_ids, {**found.fields, **values}, score, details)


def untaught(found: Candidate) -> Candidate:
    """As the detector gave it."""
    if not isinstance(own := found.details.get("taught"), dict):
        return found
    details = {name: value for name, value in found.details.items() if name not in ("taught", "like_rejected")}
    values = {name: value for name, value in own.items() if name != "score"}
    return replace(found, fields={**found.fields, **values}, score=own.get("score", found.score), details=details)
