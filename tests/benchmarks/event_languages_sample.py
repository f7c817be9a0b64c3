"""Prints the seeded samples of headlines on which the language packs of `events` are labelled.

    OMP_NUM_THREADS=1 python tests/benchmarks/event_languages_sample.py DATA LANG [--round 2] [--part development]

DATA is the folder of public corpora. docs/detectors/languages.md names them and gives the rules for labelling.
"""

import argparse
import csv
import gzip
import json
import re
from hashlib import blake2b
from pathlib import Path
from random import Random

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events.settings import EVENTS, PER_ARTICLE, EventSettings
from storyjudge_engine.language.identify import detect_language
from storyjudge_engine.records import Article

CORPORA = {
    "it": ("headlines-it", "italian-stream"),
    "fr": ("headlines-fr",),
    "es": ("crisislex", "user-files"),
    "pt": ("headlines-pt",),
    "ru": ("headlines-ru",),
    "ar": ("headlines-ar",),
}
MULTILINGUAL = ("crisislex", "user-files")
# The Portuguese headlines have too few casualties for a sample of recall.
MORE_FOR_RECALL = {"pt": ("crisislex",)}
# Plain words for dead and injured. They choose the sample for recall without asking the pack.
CASUALTY_WORDS = {
    "it": r"mort[oai]|uccis[oaie]|ferit[oaie]",
    "fr": r"morts|morte|tuée?s?|blessée?s?",
    "es": r"muert[oa]s?|fallecid[oa]s?|herid[oa]s?",
    "pt": r"mort[oa]s?|morrem?|ferid[oa]s?",
    "ru": r"погиб\w*|убит\w*|ранен\w*|пострадал\w*",
    "ar": r"و?(?:ال)?(?:مقتل|قتلى|قتيل\w*|جرحى|جريح\w*|[إا]صابة)",
}
COUNTS = ("killed", "injured", "kidnapped", "arrested", "displaced")
HALVES = ("development", "test")
BATCH = 500
_TWEET_MARKUP = re.compile(r"https?://\S+|\bRT\b|@\w+:?|#")


def headlines(data, corpus, lang):
    if corpus == "user-files":
        with (data / corpus / "mediacloud-content.csv").open(encoding="utf-8", newline="") as rows:
            found = [row["title"] for row in csv.DictReader(rows)]
    else:
        with gzip.open(data / corpus / "articles.jsonl.gz", "rt", encoding="utf-8") as lines:
            found = [row["title"] or _TWEET_MARKUP.sub("", row["text"]) for row in map(json.loads, lines)]
    return {" ".join(title.split()) for title in found if corpus not in MULTILINGUAL or detect_language(title) == lang}


def shuffled(options, corpora):
    found = set().union(*(headlines(options.data, corpus, options.lang) for corpus in corpora))
    titles = sorted(title for title in found if half_of(title) == options.part)
    Random(options.seed).shuffle(titles)
    return titles


def half_of(title):
    """By its first letters, so that most reprints fall in the same half."""
    opening = re.sub(r"\W", "", title.lower())[:30]
    return HALVES[blake2b(opening.encode(), digest_size=1).digest()[0] % 2]


def described(titles, lang):
    """Each headline's event as a line, or None."""
    articles = [Article(str(place), title, lang=lang) for place, title in enumerate(titles)]
    lines = [None] * len(titles)
    for event in EVENTS.detect(articles, EventSettings(stories=PER_ARTICLE, only_current=False), Context()):
        counts = (f"{slot}={event.fields[slot]}" for slot in COUNTS if event.fields[slot])
        lines[int(event.article_ids[0])] = " ".join([event.fields["type"], *counts])
    return lines


def show(heading, rows):
    print(f"\n{heading}")
    for number, (title, event) in enumerate(rows, 1):
        print(f"{number}. [{event or '-'}] {title}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("lang", choices=CORPORA)
    parser.add_argument("--part", choices=HALVES, default="test")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--round", type=int, choices=(1, 2), default=1, help="2 takes headlines that 1 did not show")
    parser.add_argument("--events", type=int, default=50, help="the size of the sample for precision")
    parser.add_argument("--casualties", type=int, default=30, help="the size of the sample for recall")
    options = parser.parse_args()

    titles = shuffled(options, CORPORA[options.lang])
    titles = titles[len(titles) // 2 :] if options.round == 2 else titles
    events, read = [], 0
    while len(events) < options.events and read < len(titles):
        batch = titles[read : read + BATCH]
        events += [row for row in zip(batch, described(batch, options.lang), strict=True) if row[1]]
        read += len(batch)
    show(f"Precision: {len(events)} events in {read} of {len(titles)} headlines", events[: options.events])

    titles = shuffled(options, CORPORA[options.lang] + MORE_FOR_RECALL.get(options.lang, ()))
    # Taken from the other end, so that the two samples overlap as little as they can.
    word = re.compile(rf"\b(?:{CASUALTY_WORDS[options.lang]})\b", re.IGNORECASE)
    worded = list(filter(word.search, reversed(titles)))
    sample = worded[(options.round - 1) * options.casualties :][: options.casualties]
    rows = zip(sample, described(sample, options.lang), strict=True)
    show(f"Recall: {len(worded)} headlines have a word for dead or injured", rows)


if __name__ == "__main__":
    main()
