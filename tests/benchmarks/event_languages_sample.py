"""Prints a seeded sample of the events of a month that nothing was fitted on, in languages without a held-out period.

    OMP_NUM_THREADS=1 python tests/benchmarks/event_languages_sample.py DATA [--only LANG]...

A real event is a current incident, borderline ones included, and no duplicate within the sample. Its place is wrong
if it is another than the headlines give, or is empty though they give one.
"""

from random import Random

from storyjudge_engine.detectors.events.settings import EVENTS, EventSettings
from training.corpora import data_and_parts, read_articles

MONTHS = {"it": ("headlines-it", "2023-07"), "ru": ("headlines-ru", "2023-07"), "ar": ("headlines-ar", "2017-01")}
SLOTS = ("type", "place", "killed", "injured")
SIZE = 40


def show_sample(folder, month):
    articles = {one.id: one for one in read_articles(folder) if (one.published or "").startswith(month)}
    events = EVENTS.detect(list(articles.values()), EventSettings())
    print(f"\n{folder.name}: {len(events)} events in {len(articles)} articles")
    for number, event in enumerate(Random(0).sample(events, min(SIZE, len(events))), 1):
        print(f"{number}.", *(f"{slot}={event.fields[slot]}" for slot in SLOTS if event.fields[slot]))
        # Its first, middle and last articles.
        for at in sorted({0, len(event.article_ids) // 2, len(event.article_ids) - 1}):
            print("   ", articles[event.article_ids[at]].title)


if __name__ == "__main__":
    data, chosen = data_and_parts(__doc__, MONTHS)
    for corpus, month in map(MONTHS.get, chosen):
        show_sample(data / corpus, month)
