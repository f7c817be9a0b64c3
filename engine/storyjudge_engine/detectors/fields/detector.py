"""Proposes each field by logistic regression on TF-IDF and WordLlama's vectors.

Each example is a candidate for one article. Its fields are the labels to learn, and its details have the article's
`text`, and whether a record `is_there` at all.
"""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.fields.settings import FieldsSettings
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.learning.arrays import Ints, Sparse
from storyjudge_engine.progress import paced
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.embeddings import embed
from storyjudge_engine.text.terms import count_terms, tfidf
from storyjudge_engine.text.words import words

_LEAST_EXAMPLES = 10
_CHARACTERS_READ = 5000
_INVERSE_PENALTY = 10.0
_PRESENCE = "is there a record"  # No field's name has a space.


class Proposal(NamedTuple):
    value: Any
    confidence: float


def detect(articles: Sequence[Article], settings: FieldsSettings, context: Context) -> list[Candidate]:
    if not articles:
        return []
    examples = context.named.get("learn_from", ())
    texts = {example.article_ids[0]: example.details["text"] for example in examples}
    if len(texts) < _LEAST_EXAMPLES:
        raise StoryjudgeError(
            f"fields needs a gold with at least {_LEAST_EXAMPLES} of the project's articles to learn from."
        )
    learnt = len(texts)
    texts |= {article.id: f"{article.title}\n{article.text}" for article in articles}
    row_of = {article: row for row, article in enumerate(texts)}
    features = _features(list(texts.values()), context)
    # Copies of one text share a fold, or they would give each other's answers away.
    folds = np.array([_fold(text, settings.folds) for text in list(texts.values())[:learnt]])

    proposals: dict[str, list[Proposal]] = {}
    accuracy = {}
    for name, labels in paced(list(_labels(examples).items()), "Learning the fields", context.progress, 1):
        rows = np.array([row_of[article] for article, _ in labels])
        values = [value for _, value in labels]
        if len(set(folds[rows])) > 1:
            proposals[name] = _propose(features, folds, rows, values)
            accuracy[name] = _accuracy([proposals[name][row].value for row in rows], values)
    context.findings |= {
        "accuracy": accuracy,
        "is_cross_validated": True,
        "notes": [_summary(accuracy, settings.folds)],
    }
    presence = proposals.pop(_PRESENCE, None)
    found = []
    for article in articles:
        row = row_of[article.id]
        if presence is None or presence[row].value:
            confidence = {name: round(each[row].confidence, 3) for name, each in proposals.items()}
            score = presence[row].confidence if presence else min(confidence.values(), default=0.0)
            record = {name: each[row].value for name, each in proposals.items()}
            found.append(Candidate((article.id,), record, round(score, 3), {"confidence": confidence}))
    return sorted(found, key=lambda candidate: -(candidate.score or 0))


def _features(texts: Sequence[str], context: Context) -> Sparse:
    leads = [text[:_CHARACTERS_READ] for text in texts]
    terms = tfidf(count_terms(map(words, paced(leads, "Reading the articles", context.progress))).matrix)
    return sparse.hstack([terms, embed(leads, context.progress)], format="csr")


def _fold(text: str, folds: int) -> int:
    return int.from_bytes(blake2b(" ".join(words(text[:300])).encode(), digest_size=4).digest()) % folds


def _labels(examples: Sequence[Candidate]) -> dict[str, list[tuple[str, Any]]]:
    """For each field, the articles that have it labelled, with their values."""
    labels: dict[str, list[tuple[str, Any]]] = {}
    presence = {example.article_ids[0]: example.details["is_there"] for example in examples}
    if not all(presence.values()):
        labels[_PRESENCE] = list(presence.items())
    for example in examples:
        for name, value in example.fields.items():
            labels.setdefault(name, []).append((example.article_ids[0], value))
    return labels


def _propose(features: Sparse, folds: Ints, rows: Ints, values: Sequence[Any]) -> list[Proposal]:
    """For every row. The gold's own come first, and each of those gets the answer of a fit without its fold."""
    proposals: dict[int, Proposal] = {}
    targets = [(np.flatnonzero(folds == fold), folds[rows] != fold) for fold in np.unique(folds)]
    targets.append((np.arange(len(folds), features.shape[0]), np.ones(len(rows), bool)))
    for wanted, is_used in targets:
        if len(wanted):
            used = [value for value, use in zip(values, is_used, strict=True) if use]
            predict = _choose_several if isinstance(values[0], list) else _choose_one
            proposals |= zip(wanted.tolist(), predict(features[rows[is_used]], used, features[wanted]), strict=True)
    return [proposals[row] for row in range(features.shape[0])]


def _chances(known: Sparse, labels: Sequence[Hashable], wanted: Sparse) -> Mapping[Hashable, Any]:
    """Each label's probability for each wanted row."""
    distinct = list(dict.fromkeys(labels))
    if len(distinct) == 1:
        return {distinct[0]: np.ones(wanted.shape[0])}
    used = np.unique(known.indices)  # Words that no example has would only slow the fit.
    model = LogisticRegression(C=_INVERSE_PENALTY, class_weight="balanced", max_iter=300, tol=1e-3)
    model.fit(known[:, used], [distinct.index(label) for label in labels])
    return dict(zip(distinct, model.predict_proba(wanted[:, used]).T, strict=True))


def _choose_one(known: Sparse, values: Sequence[Any], wanted: Sparse) -> list[Proposal]:
    chances = _chances(known, values, wanted)
    labels, table = list(chances), np.column_stack(list(chances.values()))
    return [Proposal(labels[row.argmax()], float(row.max())) for row in table]


def _choose_several(known: Sparse, values: Sequence[list[str]], wanted: Sparse) -> list[Proposal]:
    """A yes or no for each label. If every example has some label, so does every proposal."""
    labels = list(dict.fromkeys(label for value in values for label in value))
    table = np.zeros((wanted.shape[0], len(labels)))
    for at, label in enumerate(labels):
        table[:, at] = _chances(known, [label in value for value in values], wanted)[True]
    chosen = table >= 0.5
    if all(values):
        chosen[np.arange(len(table)), table.argmax(axis=1)] = True
    confidences = np.where(chosen, table, 1 - table).min(axis=1, initial=1)
    return [
        Proposal([label for label, is_chosen in zip(labels, row, strict=True) if is_chosen], float(confidence))
        for row, confidence in zip(chosen, confidences, strict=True)
    ]


def _accuracy(proposed: Sequence[Any], values: Sequence[Any]) -> dict[str, float]:
    """Beside that of always giving the commonest value."""
    ours, theirs = ([frozenset(one) if isinstance(one, list) else one for one in side] for side in (proposed, values))
    right = sum(one == other for one, other in zip(ours, theirs, strict=True))
    commonest = max(Counter(theirs).values())
    return {"right": round(right / len(values), 3), "commonest": round(commonest / len(values), 3), "n": len(values)}


def _summary(accuracy: Mapping[str, Mapping[str, float]], folds: int) -> str:
    each = (
        f"{name} {found['right']:.0%} of {found['n']:,} (the commonest value alone: {found['commonest']:.0%})"
        for name, found in accuracy.items()
    )
    return f"Right in {folds}-fold cross-validation: {'; '.join(each) or 'no field has enough examples'}."
