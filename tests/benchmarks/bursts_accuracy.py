"""Measures how well bursts match an aggregator's story groups.

    OMP_NUM_THREADS=1 python tests/benchmarks/bursts_accuracy.py DATA

DATA has the folder aggregator-full, with articles.jsonl.gz and gold-clusters.csv.
"""

from collections import Counter, defaultdict
from datetime import date, timedelta
from statistics import mean

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.bursts.settings import BURSTS
from training.corpora import data_parser
from training.story_corpora import HEADLINES, read_corpus

FIRST_TEST_DAY = "2014-04-08"
BURSTS_A_DAY = 10
LARGE = 20  # A day's largest groups.


def measure(bursts, story_of, stories_by_day):
    """A burst is clean if three in four of its articles are of one group, and new if no better one had that group."""
    clean, new, large, seen = 0, 0, 0, set()
    for burst in bursts:
        [(story, count)] = Counter(story_of[id_] for id_ in burst.article_ids).most_common(1)
        if count >= 0.75 * len(burst.article_ids):
            day = burst.fields["start"]
            clean += 1
            new += (day, story) not in seen
            large += (day, story) not in seen and story in dict(stories_by_day[day].most_common(LARGE))
            seen.add((day, story))
    shares = (f"{name} {count / len(bursts):.2f}" for name, count in (("clean", clean), ("new", new), ("large", large)))
    return f"{len(bursts)} bursts  {'  '.join(shares)}  articles {mean(len(one.article_ids) for one in bursts):.0f}"


def accuracy(data, tested):
    labelled = read_corpus(data / HEADLINES)
    story_of, stories_by_day = {article.id: story for article, story in labelled}, defaultdict(Counter)
    for article, story in labelled:
        stories_by_day[article.published][story] += 1
    days = [day for day in map(date.fromisoformat, stories_by_day) if (str(day) >= FIRST_TEST_DAY) == tested]
    # Only days on which every method can run: BUZZ needs a reference.
    starts = ",".join(str(day) for day in days if any(str(day - timedelta(n)) in stories_by_day for n in (1, 2, 3)))
    articles, context = [article for article, _ in labelled], Context()
    for terms in ("words", "entities"):
        for method in ("surprise", "buzz", "rg-ed"):
            settings = BURSTS.configure({"terms": terms, "method": method, "starts": starts, "stories": BURSTS_A_DAY})
            print(f"{terms:9}{method:9}", measure(BURSTS.detect(articles, settings, context), story_of, stories_by_day))


if __name__ == "__main__":
    parser = data_parser(__doc__)
    parser.add_argument("--early", action="store_true", help="Use the days before those that are kept for testing.")
    arguments = parser.parse_args()
    accuracy(arguments.data, not arguments.early)
