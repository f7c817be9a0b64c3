"""Reads the public corpora, for the scripts here and for the benchmarks.

DATA, which they take as their first argument, has a folder for each corpus, with articles.jsonl.gz and any gold files.
"""

import argparse
import gzip
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from storyjudge.formats.articles import Reading, read_articles
from storyjudge_engine.records import Article

Row = dict[str, Any]

_ARTICLES = "articles.jsonl.gz"


def data_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA", help="The folder of corpora.")
    return parser


def data_folder(description: str | None) -> Path:
    """For a command that takes nothing else."""
    return Path(data_parser(description).parse_args().data)


def data_and_parts(description: str | None, parts: Iterable[str]) -> tuple[Path, list[str]]:
    """For a command that runs all its parts, or those that `--only` names."""
    parser = data_parser(description)
    parser.add_argument("--only", action="append", choices=list(parts))
    given = parser.parse_args()
    return given.data, given.only or list(parts)


def read_lines(path: Path) -> list[Row]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        return [json.loads(line) for line in lines]


def imported_rows(folder: Path) -> list[tuple[Article, Row]]:
    """Each article as a project would hold it, with its other columns. A row that cannot be read is reported."""
    return list(read_articles(folder / _ARTICLES, Reading(), print))


def imported_articles(folder: Path) -> list[Article]:
    return [article for article, _ in imported_rows(folder)]


def raw_articles(folder: Path) -> list[Article]:
    """Just as the file has them, with no source inferred from a URL, and without dates."""
    return [
        Article(row["id"], row["title"] or "", row["text"] or "", None, row["source"], row["url"], row["lang"])
        for row in read_lines(folder / _ARTICLES)
    ]
