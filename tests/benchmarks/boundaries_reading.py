"""Prints the 20 best marks of `boundaries` on a period of a corpus, and 20 of the others at random, for reading.

python tests/benchmarks/boundaries_reading.py DATA headlines-rss 2023-01-02 2023-01-23

A mark is a real turn if one story continues across it and something new happens. A new statement about an old event
is counted apart, and another incident of the same kind is no turn.
"""

from random import Random

from storyjudge_engine.detectors.boundaries.settings import BOUNDARIES
from training.corpora import data_parser, read_articles

READ = 20

if __name__ == "__main__":
    parser = data_parser(__doc__)
    for name in ("corpus", "since", "until"):
        parser.add_argument(name)
    given = parser.parse_args()
    corpus = read_articles(given.data / given.corpus)
    articles = {one.id: one for one in corpus if given.since <= (one.published or "") < given.until}
    marks = BOUNDARIES.detect(list(articles.values()))
    print(f"{len(marks)} marks in {len(articles):,} articles")
    others = marks[READ:]
    for number, mark in enumerate(marks[:READ] + Random(0).sample(others, min(READ, len(others))), 1):
        print(f"{number}. {mark.score}")
        for key in mark.article_ids:
            print(">>" if key == mark.fields["boundary"] else "  ", articles[key].headline[:110])
