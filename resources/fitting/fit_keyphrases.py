"""Fits the key-phrase ranker to DUC-2001, and prints its cross-validated F1.

python resources/fitting/fit_keyphrases.py DATA

DUC's articles come in topics, so each fold holds out whole topics. Run fit_tagger.py and
count_news_words.py first.
"""

import gzip
import json
import re
import sys
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.cluster import AgglomerativeClustering
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GroupKFold
from sklearn.neural_network import MLPClassifier

from storyjudge_engine.contract import Context
from storyjudge_engine.infoboxes.keyphrases.candidates import find_candidates
from storyjudge_engine.infoboxes.keyphrases.choosing import choose
from storyjudge_engine.infoboxes.keyphrases.features import describe
from storyjudge_engine.infoboxes.keyphrases.phrases import Key, Use, usual_spelling
from storyjudge_engine.infoboxes.keyphrases.ranker import RANKER_FILE, Ranker, as_table, standardised
from storyjudge_engine.infoboxes.reading.reader import read
from storyjudge_engine.infoboxes.settings import Tagging
from storyjudge_engine.language.models import find_model
from storyjudge_engine.records import Article
from storyjudge_engine.text.arrays import Bools, Floats, Ints

NETWORKS, HIDDEN, PENALTY, EPOCHS = 8, 24, 0.03, 12
FOLDS, TOPICS = 5, 25


class Example(NamedTuple):
    phrases: Mapping[Key, list[Use]]
    table: Floats
    right: Bools
    wanted: int  # Gold phrases, those that no candidate matches included.


def rows(path: Path) -> list[dict[str, Any]]:
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in text.splitlines()]


def matched(phrase: str) -> Key:
    """Phrases match whatever their case, articles and plural s."""
    return tuple(
        word.removesuffix("s") for word in re.findall(r"\w+", phrase.lower()) if word not in ("a", "an", "the")
    )


def examples(data: Path, tagging: Tagging) -> list[Example]:
    gold = {row["article_id"]: set(map(matched, row["keyphrases"])) for row in rows(data / "gold-keyphrases.jsonl")}
    articles = [Article(row["id"], "", row["text"], lang="en") for row in rows(data / "articles.jsonl.gz")]
    made = []
    for reading in read(articles, tagging, Context()):
        found, wanted = find_candidates(reading), gold[reading.article.id]
        right = np.array([matched(usual_spelling(uses)) in wanted for uses in found.phrases.values()])
        made.append(Example(found.phrases, as_table(describe(reading, found)), right, len(wanted)))
    return made


def topics(data: Path) -> Ints:
    texts = [row["text"] for row in rows(data / "articles.jsonl.gz")]
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts).toarray()
    return np.asarray(AgglomerativeClustering(TOPICS, metric="cosine", linkage="average").fit_predict(vectors))


def fit(training: Sequence[Example]) -> Ranker:
    table, right = np.vstack([one.table for one in training]), np.concatenate([one.right for one in training])
    means, scales = table.mean(axis=0), table.std(axis=0) + 0.05
    networks = [
        MLPClassifier(
            (HIDDEN,), alpha=PENALTY, batch_size=256, learning_rate_init=0.002, max_iter=EPOCHS, random_state=seed
        ).fit(standardised(table, means, scales), right)
        for seed in range(NETWORKS)
    ]
    return Ranker(
        means,
        scales,
        np.hstack([network.coefs_[0] for network in networks]),
        np.concatenate([network.intercepts_[0] for network in networks]),
        np.concatenate([network.coefs_[1][:, 0] for network in networks]) / NETWORKS,
        np.mean([network.intercepts_[1] for network in networks], axis=0),
    )


def f1_at_10(example: Example, chances: Floats) -> float:
    right = dict(zip(example.phrases, example.right.tolist(), strict=True))
    return float(2 * sum(right[key] for key in choose(example.phrases, chances, 10)) / (10 + example.wanted))


def main(data: Path) -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)  # Stopping early is meant.
    duc = data / "duc2001"
    taggings: list[Tagging] = ["built-in", "spacy"] if find_model("en").is_installed else ["built-in"]
    tagged = {tagging: examples(duc, tagging) for tagging in taggings}
    training = tagged["built-in"]
    scores = {tagging: np.zeros(len(training)) for tagging in taggings}
    for kept, held_out in GroupKFold(FOLDS).split(np.arange(len(training)), groups=topics(duc)):
        ranker = fit([training[at] for at in kept])
        for tagging, made in tagged.items():
            scores[tagging][held_out] = [f1_at_10(made[at], ranker.chances(made[at].table)) for at in held_out]
    for tagging, found in scores.items():
        error = found.std() / len(found) ** 0.5
        print(f"Cross-validated F1 at 10, {tagging} tagger: {found.mean():.3f}, standard error {error:.3f}")
    np.savez_compressed(RANKER_FILE, allow_pickle=False, **fit(training)._asdict())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
