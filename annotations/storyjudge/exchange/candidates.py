"""Runs and golds, written as rows of a file."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from storyjudge.formats.writing import is_json_lines, write_rows
from storyjudge.kinds.base import ABOUT_THE_ARTICLE, NOT_LABELLED
from storyjudge.model.coverage import Coverage, Gold
from storyjudge.model.fields import Value
from storyjudge.store.articles import ArticleStore
from storyjudge.store.collections import Collection


class AboutArticles:
    """The cells that tell a person which article a row is about. Of several, they describe the first."""

    def __init__(self, articles: ArticleStore, cited: Iterable[Sequence[str]]) -> None:
        firsts = articles.get(list({ids[0] for ids in cited if ids}))
        self._cells = {
            one.id: dict(zip(ABOUT_THE_ARTICLE, (one.headline, one.published, one.url), strict=True)) for one in firsts
        }

    def known(self, ids: Sequence[str]) -> dict[str, Value]:
        return self._cells.get(ids[0], {}) if ids else {}


def write_candidates(path: Path, source: Collection, contents: Gold, articles: ArticleStore) -> int:
    """JSON Lines holds everything. A table leaves out what a gold covers, and details that are not plain values."""
    kind = source.kind
    rows = [row for found in contents.candidates for row in kind.rows(found)]
    if is_json_lines(path):
        if rows and contents.coverage != Coverage():
            rows[0]["gold_covers"] = contents.coverage.to_json()
        return write_rows(path, lambda: rows)
    cited = [row.get("article_ids") or [row.get("article_id") or row.get("item") or ""] for row in rows]
    about = AboutArticles(articles, cited)
    fields = [field for field in kind.fields if any(field.name in row for row in rows)]
    unlabelled = {field.name: NOT_LABELLED for field in fields if kind.can_be_unlabelled and source.role == "gold"}
    order = [*kind.signature, *(ABOUT_THE_ARTICLE if any(about.known(ids) for ids in cited) else ())]
    order += [column for field in fields for column in field.columns]
    return write_rows(
        path,
        lambda: (unlabelled | about.known(ids) | kind.cells(row) for row, ids in zip(rows, cited, strict=True)),
        list(dict.fromkeys(order)),
    )
