"""F1 of the first ten key-phrases on DUC-2001, and the speed of each tagger.

    python tests/benchmarks/keyphrases_accuracy.py DATA

The shipped ranker was fitted on these articles. They come in topics, so cross-validation holds out whole topics.
"""

import time

import numpy as np
from scipy.stats import sem
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GroupKFold
from threadpoolctl import threadpool_limits

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.keyphrases.choosing import choose
from storyjudge_engine.detectors.keyphrases.settings import KEYPHRASES
from storyjudge_engine.detectors.keyphrases.tagging.reader import tag_articles
from storyjudge_engine.language.models import find_model
from storyjudge_engine.parallel.workers import Workers
from storyjudge_engine.text.tokens import compound_pattern, sentence_spans
from training.corpora import data_folder, read_articles
from training.fit_keyphrases import examples, fit, matched, read_gold

FOLDS, TOPICS = 5, 25


def in_sample(folder, taggers):
    articles, gold, context = read_articles(folder), read_gold(folder), Context()
    for tagger in taggers:
        for method in ("learned", "thesis"):
            scores = []
            for one in KEYPHRASES.detect(articles, KEYPHRASES.settings(method=method, tagger=tagger), context):
                wanted = gold[one.article_ids[0]]
                scores.append(2 * len(wanted & set(map(matched, one.fields["keyphrases"]))) / (10 + len(wanted)))
            print(f"{method:10}{tagger:10}F1 {np.mean(scores):.3f}")


def cross_validated(folder, taggers):
    texts = [article.text for article in read_articles(folder)]
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts).toarray()
    topics = AgglomerativeClustering(TOPICS, metric="cosine", linkage="average").fit_predict(vectors)
    tagged, scores = {tagger: examples(folder, tagger) for tagger in taggers}, {tagger: [] for tagger in taggers}
    for kept, held_out in GroupKFold(FOLDS).split(texts, groups=topics):
        ranker = fit([tagged["built-in"][at] for at in kept])
        for tagger in taggers:
            scores[tagger] += [f1_at_10(tagged[tagger][at], ranker) for at in held_out]
    for tagger, found in scores.items():
        print(f"Cross-validated, {tagger}: F1 {np.mean(found):.3f}, standard error {sem(found):.3f}")


def f1_at_10(example, ranker):
    right = dict(zip(example.phrases, example.right.tolist(), strict=True))
    chosen = choose(example.phrases, ranker.probabilities(ranker.table_of_columns(example.features)), 10)
    return 2 * sum(right[key] for key in chosen) / (10 + example.wanted)


def speeds(folder):
    """Words a second on one core, of our parts and of spaCy's smallest that would do the same job."""
    import spacy

    articles = read_articles(folder)
    texts = [article.text for article in articles]
    blank = spacy.blank("en")
    blank.add_pipe("sentencizer")
    trained = spacy.load(find_model("en").folder, exclude=["parser", "lemmatizer", "senter"])
    jobs = {
        "Our tokens and sentences": lambda: [(compound_pattern(t).findall(t), list(sentence_spans(t))) for t in texts],
        "spaCy's tokens and sentences": lambda: list(blank.pipe(texts)),
        "Our tags and names": lambda: list(tag_articles(articles, "built-in", Context(workers=Workers(most=1)))),
        "spaCy's tags and names": lambda: list(trained.pipe(texts, batch_size=32)),
    }
    words = sum(len(text.split()) for text in texts)
    for name, job in jobs.items():
        began = time.process_time()
        job()
        print(f"{name}: {words / (time.process_time() - began):,.0f} words a second")


if __name__ == "__main__":
    duc, has_model = data_folder(__doc__) / "duc2001", find_model("en").is_installed
    with threadpool_limits(1):
        in_sample(duc, ["built-in", "spacy"] if has_model else ["built-in"])
        cross_validated(duc, ["built-in", "spacy"] if has_model else ["built-in"])
        if has_model:
            speeds(duc)
