"""How many URLs `sources` finds a category in, how often that is right, and its speed.

python tests/benchmarks/sources_accuracy.py DATA
"""

import sys
from pathlib import Path

from harness import timed
from named_events_accuracy import CLASSES as EXPECTED

from storyjudge.formats.articles import Reading, read_articles
from storyjudge_engine.sources.settings import SOURCES
from storyjudge_engine.sources.urls import CLASSES, tag_url

SUBJECTS = set().union(*EXPECTED.values())


def measure(data, corpus):
    rows = list(read_articles(data / corpus / "articles.jsonl.gz", Reading()))
    articles = [article for article, _ in rows]
    for method in ("cleaned", "thesis"):
        with timed(f"{corpus}, {method}: {len(articles):,} articles", "10 s"):
            found = SOURCES.detect(articles, SOURCES.configure({"method": method}))
        print("  largest:", ", ".join(dict.fromkeys(one.fields["query"] for one in found)))
    tagged = [(url.categories(), more.get("category")) for one, more in rows if (url := tag_url(one.url))]
    print(f"  {sum(bool(categories) for categories, _ in tagged) / len(tagged):.1%} of URLs name a category")
    classed = [({CLASSES.get(name) for name in categories} & SUBJECTS, truth) for categories, truth in tagged]
    if verdicts := [bool(found & EXPECTED[truth]) for found, truth in classed if found and truth in EXPECTED]:
        print(f"  {sum(verdicts) / len(verdicts):.1%} of {len(verdicts):,} with a subject agree with `category`")


if __name__ == "__main__":
    for name in ("headlines-rss", "headlines-india"):
        measure(Path(sys.argv[1]), name)
