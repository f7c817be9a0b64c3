"""Precision and categories of `named-events` or, with --scale, its speed on so many headlines.

python tests/benchmarks/named_events_accuracy.py DATA [--scale HEADLINES]
"""

import csv
import resource
import time
from collections.abc import Sequence
from random import Random
from string import ascii_uppercase

from fitting.corpora import (
    data_parser,
    imported_articles,
    imported_rows,
)
from fitting.fit_named_events import LABELS
from storyjudge_engine.named_events.settings import NAMED_EVENTS
from storyjudge_engine.records import Article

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


class Repeated(Sequence):
    """Headlines made as they are read, so that the memory measured is the detector's.

    Each repeat is new to the detector, and every other one has its capitals shuffled, which makes new names.
    """

    def __init__(self, originals, count):
        self.originals, self.count = originals, count

    def __len__(self):
        return self.count

    def __getitem__(self, row):
        raise NotImplementedError

    def __iter__(self):
        capitals = ascii_uppercase.encode()
        for repeat, first in enumerate(range(0, self.count, len(self.originals))):
            table = bytes.maketrans(capitals, bytes(Random(repeat).sample(capitals, 26)) if repeat % 2 else capitals)
            for row, one in zip(range(first, self.count), self.originals, strict=False):
                title = f"v{repeat}x: {one.title.encode().translate(table).decode()}"
                yield Article(one.id, title, "", None, one.source, one.url, one.lang, row * 15.0)


def scale(data, count):
    originals = imported_articles(data / "headlines-rss")
    began, before = time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    NAMED_EVENTS.detect(Repeated(originals, count))
    seconds = time.process_time() - began
    added = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
    print(f"{count:,} headlines: {seconds:.0f} s of CPU, {count / seconds:,.0f} a second, {added:,.0f} MB more")


def measure(data, corpus):
    rows = imported_rows(data / corpus)
    articles, categories = [one for one, _ in rows], {one.id: more.get("category") for one, more in rows}
    for method in ("evidence", "thesis"):
        found = NAMED_EVENTS.detect(articles, NAMED_EVENTS.configure({"method": method}))
        print(f"{corpus}, {method}: {precision(corpus, found)}")
        if CLASSES.keys() & categories.values():
            print(f"  top 100: {category_accuracy(found[:100], categories)}")
            print(f"  all: {category_accuracy(found, categories)}")
        print(f"  {sum(event.fields['type'] == 'recurrent' for event in found[:100])} of them are recurrent")


if __name__ == "__main__":
    parser = data_parser(__doc__)
    parser.add_argument("--scale", type=int)
    arguments = parser.parse_args()
    if arguments.scale:
        scale(arguments.data, arguments.scale)
    else:
        for name in ("headlines-india", "headlines-rss", "headlines-reuters", "allsides-stream"):
            measure(arguments.data, name)
