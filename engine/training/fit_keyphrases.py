"""Fits the key-phrase ranker to DUC-2001, and prints its cross-validated F1.

    python -m training.fit_keyphrases DATA

DATA needs duc2001, with gold-keyphrases.jsonl. Its articles come in topics, so each fold holds out whole topics.
Run fit_tagger and count_news_words first.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GroupKFold

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.keyphrases.candidates import find_candidates
from storyjudge_engine.detectors.keyphrases.choosing import choose
from storyjudge_engine.detectors.keyphrases.features import describe
from storyjudge_engine.detectors.keyphrases.ranker import RANKER_FILE, Ranker, as_table, standardised
from storyjudge_engine.detectors.keyphrases.settings import Tagging
from storyjudge_engine.detectors.keyphrases.tagging.phrases import Key, Use, usual_spelling
from storyjudge_engine.detectors.keyphrases.tagging.reader import tag_articles
from storyjudge_engine.language.models import find_model
from storyjudge_engine.learning.arrays import Bools, Floats, Ints
from training.corpora import (
    data_folder,
    raw_articles,
    read_lines,
)
from training.networks import averaged, fit_network

NETWORKS, HIDDEN, PENALTY, EPOCHS = 8, 24, 0.03, 12
FOLDS, TOPICS = 5, 25


class Example(NamedTuple):
    phrases: Mapping[Key, list[Use]]
    table: Floats
    right: Bools
    wanted: int  # Gold phrases, those that no candidate matches included.


def matched(phrase: str) -> Key:
    """Phrases match whatever their case, articles and plural s."""
    return tuple(
        word.removesuffix("s") for word in re.findall(r"\w+", phrase.lower()) if word not in ("a", "an", "the")
    )


def read_gold(folder: Path) -> dict[str, set[Key]]:
    rows = read_lines(folder / "gold-keyphrases.jsonl")
    return {row["article_id"]: set(map(matched, row["keyphrases"])) for row in rows}


def examples(folder: Path, tagging: Tagging) -> list[Example]:
    gold, made = read_gold(folder), []
    for tagged in tag_articles(raw_articles(folder), tagging, Context()):
        found, wanted = find_candidates(tagged), gold[tagged.article.id]
        right = np.array([matched(usual_spelling(uses)) in wanted for uses in found.phrases.values()])
        made.append(Example(found.phrases, as_table(describe(tagged, found)), right, len(wanted)))
    return made


def topics(folder: Path) -> Ints:
    texts = [article.text for article in raw_articles(folder)]
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts).toarray()
    return np.asarray(AgglomerativeClustering(TOPICS, metric="cosine", linkage="average").fit_predict(vectors))


def fit(training: Sequence[Example]) -> Ranker:
    table, right = np.vstack([one.table for one in training]), np.concatenate([one.right for one in training])
    means, scales = table.mean(axis=0), table.std(axis=0) + 0.05
    options = {"alpha": PENALTY, "batch_size": 256, "learning_rate_init": 0.002, "max_iter": EPOCHS}
    inputs = standardised(table, means, scales)
    networks = [fit_network(inputs, right, HIDDEN, random_state=seed, **options) for seed in range(NETWORKS)]
    return Ranker(means, scales, averaged(networks))


def f1_at_10(example: Example, chances: Floats) -> float:
    right = dict(zip(example.phrases, example.right.tolist(), strict=True))
    return float(2 * sum(right[key] for key in choose(example.phrases, chances, 10)) / (10 + example.wanted))


def main(data: Path) -> None:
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
    means, scales, network = fit(training)
    np.savez_compressed(RANKER_FILE, allow_pickle=False, means=means, scales=scales, **network._asdict())


if __name__ == "__main__":
    main(data_folder(__doc__))
