"""Precision and categories of `named-events`.

python tests/benchmarks/named_events_accuracy.py DATA

A name must pick out one happening or a recurring occasion: leagues without a year, shows, products, fragments and
phrases such as "Texas shooting" count as wrong.
"""

import csv

from storyjudge_engine.detectors.named_events.settings import NAMED_EVENTS
from training.corpora import data_folder, read_articles, read_lines
from training.fit_named_events import LABELS

# The ten classes have none for health.
CLASSES = {
    "sports": {"Sports"},
    "entertainment": {"Arts"},
    "technology": {"Computers", "Games"},
    "science": {"Science"},
    "health": {"Science"},
}


def precision(corpus, found):
    rows = csv.DictReader(LABELS.read_text("utf-8").splitlines())
    labels = {row["name"]: row["event"] == "1" for row in rows if row["corpus"] == corpus}
    names = [event.fields["name"] for event in found[:100]]
    unlabelled = [name for name in names if name not in labels]
    right = sum(labels.get(name, False) for name in names)
    return f"{right} of the top {len(names)} are events" + (f"; unlabelled: {unlabelled}" if unlabelled else "")


def category_accuracy(found, categories):
    """An event's true category is the commonest among its example headlines, and may be none."""
    verdicts = []
    for event in found:
        given = [categories[article] for article in event.article_ids]
        if (truth := max(given, key=given.count)) in CLASSES:
            verdicts.append((event.fields["category"] in CLASSES[truth], event.fields["category"] is not None))
    right, classed = map(sum, zip(*verdicts, strict=True))
    return f"category right for {right / len(verdicts):.1%} of {len(verdicts)}, {right / classed:.1%} where given"


def measure(data, corpus):
    articles = read_articles(data / corpus)
    categories = {row["id"]: row.get("category") for row in read_lines(data / corpus / "articles.jsonl.gz")}
    for method in ("evidence", "thesis"):
        found = NAMED_EVENTS.detect(articles, NAMED_EVENTS.configure({"method": method}))
        print(f"{corpus}, {method}: {precision(corpus, found)}")
        if CLASSES.keys() & categories.values():
            print(f"  top 100: {category_accuracy(found[:100], categories)}")
            print(f"  all: {category_accuracy(found, categories)}")
        print(f"  {sum(event.fields['type'] == 'recurrent' for event in found[:100])} of them are recurrent")


if __name__ == "__main__":
    folder = data_folder(__doc__)
    for name in ("headlines-india", "headlines-rss", "headlines-reuters", "allsides-stream"):
        measure(folder, name)
