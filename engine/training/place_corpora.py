"""Reads the corpora on which places are fitted and measured."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from storyjudge_engine.records import Article
from training.corpora import Row, read_articles, read_lines


class Corpus(NamedTuple):
    name: str
    stories: list[list[Article]]
    toponyms: dict[str, list[Row]]  # By article. Empty, unless every mention is labelled.
    scenes: list[Row | None]  # For each story, its gold event, if it has just one.


def read_toponyms(folder: Path) -> Corpus:
    articles = read_articles(folder)
    toponyms: dict[str, list[Row]] = {article.id: [] for article in articles}
    for row in read_lines(folder / "gold-places.jsonl"):
        toponyms[row["article_id"]].append(row)
    return Corpus(folder.name, [[article] for article in articles], toponyms, [None] * len(articles))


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


def without_outlets(corpus: Corpus) -> Corpus:
    """The same articles, as they would come from a file that names no sources."""
    stories = [[one._replace(source=None) for one in story] for story in corpus.stories]
    return corpus._replace(name=f"{corpus.name} without outlets", stories=stories)


def fold_of(story: list[Article], folds: int) -> int:
    """By web site where there is one, so that a fold's towns are new to the weights."""
    first = story[0]
    address = (first.url or "").rpartition("://")[2]  # An archive's address ends with the original.
    return crc32((address.partition("/")[0].partition(":")[0] or first.id).encode()) % folds
