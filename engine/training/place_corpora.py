"""Reads the corpora on which places are fitted and measured."""

import csv
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from storyjudge_engine.places.scanning import LONGEST_BRIEF
from storyjudge_engine.records import Article
from training.corpora import Row, read_articles, read_lines

LABELS_FILE = Path(__file__).with_name("place_labels.csv")
UNLABELLED = 2000  # Articles that go with a labelled sample, so that its outlets vote as they would in a project.


class Corpus(NamedTuple):
    name: str
    stories: list[list[Article]]
    toponyms: dict[str, list[Row]]  # By article. Only those in which every mention is labelled.
    scenes: list[Row | None]  # For each story, its gold event, if it has just one.
    labels_titles: bool = False
    labels_demonyms: bool = True


def read_toponyms(folder: Path) -> Corpus:
    articles = read_articles(folder)
    toponyms: dict[str, list[Row]] = {article.id: [] for article in articles}
    for row in read_lines(folder / "gold-places.jsonl"):
        toponyms[row["article_id"]].append(row)
    return Corpus(folder.name, [[article] for article in articles], toponyms, [None] * len(articles))


def read_posts(folder: Path) -> Corpus:
    return read_toponyms(folder)._replace(labels_demonyms=False)


def read_samples(folder: Path) -> dict[str, Corpus]:
    """The model-labelled samples of a corpus, by name. A toponym without a point may be found or not."""
    samples: dict[str, dict[str, list[Row]]] = defaultdict(dict)
    with LABELS_FILE.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["corpus"] == folder.name:
                toponyms = samples[row["part"]].setdefault(row["article_id"], [])
                if row["field"]:
                    numbers = {
                        name: float(row[name]) for name in ("start", "end", "lat", "lon", "radius_km") if row[name]
                    }
                    toponyms.append({"field": row["field"], "optional": not row["lat"], **numbers})
    articles, corpora = read_articles(folder), {}
    for part, labels in samples.items():
        stories = [[article] for at, article in enumerate(articles) if at < UNLABELLED or article.id in labels]
        name = folder.name if part == "random" else f"{folder.name} {part}"
        corpora[part] = Corpus(name, stories, labels, [None] * len(stories), labels_titles=True, labels_demonyms=False)
    return corpora


def read_events(folder: Path, most: int | None = None) -> Corpus:
    articles = {article.id: article for article in read_articles(folder)}
    events = defaultdict(list)
    for row in read_lines(folder / "gold-events.jsonl"):
        events[tuple(row["article_ids"])].append(row)
    chosen = sorted(events)[:most]
    scenes = [events[ids][0] if len(events[ids]) == 1 and events[ids][0].get("place") else None for ids in chosen]
    return Corpus(folder.name, [[articles[id_] for id_ in ids] for ids in chosen], {}, scenes)


def in_capitals(corpus: Corpus) -> Corpus:
    """The same articles, as a teleprinter would have sent them. Offsets stay as they are."""

    def upper(text: str) -> str:
        return "".join(letter.upper()[0] for letter in text)

    stories = [
        [one._replace(title=upper(one.title), text=upper(one.text)) for one in story] for story in corpus.stories
    ]
    return corpus._replace(name=f"{corpus.name} in capitals", stories=stories)


def in_title_case(corpus: Corpus) -> Corpus:
    """The Same Headlines, as American Papers Write Them."""

    def titled(title: str) -> str:
        return re.sub(
            r"(?<![\w'’])(?!(?:a|an|and|as|at|by|for|in|of|on|or|the|to)\b)[a-z]", lambda s: s[0].upper(), title
        )

    stories = [[one._replace(title=titled(one.title)) for one in story] for story in corpus.stories]
    return corpus._replace(name=f"{corpus.name} in title case", stories=stories)


def in_brief(corpus: Corpus) -> Corpus:
    """Only the first lines of each text, as a feed gives them. No other brief texts are from local outlets."""
    stories = [
        [one._replace(title="", text=one.text[:LONGEST_BRIEF].rpartition(" ")[0]) for one in story]
        for story in corpus.stories
    ]
    ends = {one.id: len(one.text) for story in stories for one in story}
    toponyms = {id_: [row for row in rows if row["start"] < ends[id_]] for id_, rows in corpus.toponyms.items()}
    return corpus._replace(name=f"{corpus.name} in brief", stories=stories, toponyms=toponyms)


def alone(corpus: Corpus) -> Corpus:
    """Each labelled article as the only one from its outlet, so that only its domain and address say where that is."""
    stories = [
        [one._replace(source=f"{one.id}.{one.source}")] for (one,) in corpus.stories if one.id in corpus.toponyms
    ]
    return corpus._replace(name=f"{corpus.name} alone", stories=stories, scenes=[None] * len(stories))


def without_outlets(corpus: Corpus) -> Corpus:
    """The same articles, as they would come from a file that names no sources."""
    stories = [[one._replace(source=None) for one in story] for story in corpus.stories]
    return corpus._replace(name=f"{corpus.name} without outlets", stories=stories)


def fold_of(story: list[Article], folds: int) -> int:
    """By web site where there is one, so that a fold's towns are new to the weights."""
    first = story[0]
    address = (first.url or "").rpartition("://")[2]  # An archive's address ends with the original.
    return crc32((address.partition("/")[0].partition(":")[0] or first.id).encode()) % folds
