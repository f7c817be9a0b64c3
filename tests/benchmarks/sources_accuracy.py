"""How many URLs `sources` finds a category in, and how often that is right.

python tests/benchmarks/sources_accuracy.py DATA
"""

from named_events_accuracy import CLASSES as EXPECTED

from storyjudge_engine.detectors.sources.settings import SOURCES
from storyjudge_engine.detectors.sources.urls import CLASSES, tag_url
from training.corpora import data_folder, read_articles, read_lines

SUBJECTS = set().union(*EXPECTED.values())


def measure(data, corpus):
    articles, rows = read_articles(data / corpus), read_lines(data / corpus / "articles.jsonl.gz")
    for method in ("cleaned", "thesis"):
        found = SOURCES.detect(articles, SOURCES.configure({"method": method}))
        print(f"{corpus}, {method}, largest:", ", ".join(dict.fromkeys(one.fields["query"] for one in found)))
    tagged = [(url.categories(), row.get("category")) for row in rows if (url := tag_url(row["url"]))]
    print(f"  {sum(bool(categories) for categories, _ in tagged) / len(tagged):.1%} of URLs name a category")
    classed = [({CLASSES.get(name) for name in categories} & SUBJECTS, truth) for categories, truth in tagged]
    if verdicts := [bool(found & EXPECTED[truth]) for found, truth in classed if found and truth in EXPECTED]:
        print(f"  {sum(verdicts) / len(verdicts):.1%} of {len(verdicts):,} with a subject agree with `category`")


if __name__ == "__main__":
    folder = data_folder(__doc__)
    for name in ("headlines-rss", "headlines-india"):
        measure(folder, name)
