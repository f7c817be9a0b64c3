"""Measures `boundaries` on long stories joined from gold stories.

    OMP_NUM_THREADS=1 python tests/benchmarks/boundaries_accuracy.py DATA

DATA has the folders gun-violence, allsides-stories, aggregator-thin and aggregator-dense. The weights were fitted on
the other half of the first three's joined stories, which --fitted measures at several thresholds.
"""

from math import ceil

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.boundaries.settings import BOUNDARIES
from storyjudge_engine.records import Candidate
from training.corpora import data_parser
from training.joined_stories import CORPORA, joined_stories


def measure(marked, joined):
    """A mark is right within one article, or 1% of the story, of a turn that no other mark has taken."""
    found = near = exact = cut = 0
    for story in joined:
        places = [place for place, article in enumerate(story.articles) if article.id in marked]
        found += len(places)
        exact += len({*places} & {*story.turns})
        cut += bool(places and not story.turns)
        for turn in story.turns:
            if close := [place for place in places if abs(place - turn) <= ceil(len(story.articles) / 100)]:
                places.remove(close[0])
                near += 1
    turns, singles = sum(len(story.turns) for story in joined), sum(not story.turns for story in joined)
    return (
        f"P {near / max(found, 1):.2f}  R {near / turns:.2f}  F1 {2 * near / (found + turns):.2f}  "
        f"exact F1 {2 * exact / (found + turns):.2f}  turns {turns}  single stories cut {cut} of {singles}"
    )


def accuracy(folder, is_fitted):
    articles, fitted, tested = joined_stories(folder)
    joined = fitted if is_fitted else tested
    context = Context(named={"stories": [Candidate(tuple(one.id for one in story.articles)) for story in joined]})
    every_third = {article.id for story in joined for article in story.articles[2:-1:3]}
    print(f"{folder.name:18}{'every third':13}", measure(every_third, joined))
    for method in ("overlap", "cuts", "both"):
        for threshold in (0.25, 0.35, 0.5) if is_fitted else (BOUNDARIES.settings().threshold,):
            settings = {"stories": "joined", "min_articles": 4, "method": method, "threshold": threshold}
            marks = BOUNDARIES.detect(articles, BOUNDARIES.configure(settings), context)
            marked = {mark.fields["boundary"] for mark in marks}
            print(f"{folder.name:18}{method:8}{threshold:<5}", measure(marked, joined), flush=True)


if __name__ == "__main__":
    parser = data_parser(__doc__)
    parser.add_argument("--fitted", action="store_true")
    given = parser.parse_args()
    for corpus in (*CORPORA, "aggregator-dense"):
        accuracy(given.data / corpus, given.fitted)
