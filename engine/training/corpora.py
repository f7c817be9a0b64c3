"""Reads the public corpora, for fitting and for the benchmarks.

DATA has a folder for each corpus, with articles.jsonl.gz and any gold files. They are read here, and not by a project's
importer, so that the weights depend on nothing but the engine and these files.
"""

import argparse
import csv
import gzip
import json
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from storyjudge_engine.records import Article, Candidate

Row = dict[str, Any]


def data_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA", help="The folder of corpora.")
    return parser


def data_folder(description: str | None) -> Path:
    """For a command that takes nothing else."""
    return Path(data_parser(description).parse_args().data)


def data_and_parts(description: str | None, parts: Iterable[str]) -> tuple[Path, list[str]]:
    """For a command that runs all its parts, or those that `--only` names. They keep their own order."""
    parser = data_parser(description)
    parser.add_argument("--only", action="append", choices=list(parts))
    given = parser.parse_args()
    return given.data, [part for part in parts if not given.only or part in given.only]


def read_lines(path: Path) -> list[Row]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        return [json.loads(line) for line in lines]


def read_articles(folder: Path) -> list[Article]:
    return [_article(row) for row in read_lines(folder / "articles.jsonl.gz")]


def read_stories(folder: Path, articles: Iterable[Article]) -> list[int]:
    """The number of each article's gold story, or -1."""
    numbers: dict[str, int] = {}
    with (folder / "gold-clusters.csv").open(encoding="utf-8", newline="") as file:
        story_of = {row["article_id"]: numbers.setdefault(row["cluster"], len(numbers)) for row in csv.DictReader(file)}
    return [story_of.get(article.id, -1) for article in articles]


def read_gold_events(path: Path) -> list[Candidate]:
    return [Candidate(tuple(row.pop("article_ids")), row) for row in read_lines(path)]


def _article(row: Row) -> Article:
    article = Article(row["id"], row["title"] or "", row["text"] or "", None, row["source"], row["url"], row["lang"])
    try:
        moment = datetime.fromisoformat(row["published"] or "")
    except ValueError:
        return article
    return article._replace(published=row["published"], time=moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
