"""Runs and golds as rows of a file. The columns say which kind a file holds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from storyjudge.formats.columns import Columns
from storyjudge.formats.rows import read_rows
from storyjudge.formats.writing import is_json_lines, write_rows
from storyjudge.kinds import KINDS
from storyjudge.kinds.base import ABOUT_THE_ARTICLE, NOT_LABELLED, Kind
from storyjudge.model.coverage import Coverage, Gold
from storyjudge.model.fields import Record, Value
from storyjudge.model.problems import AmbiguousKind, Where
from storyjudge.model.wording import choices
from storyjudge.store.articles import ArticleStore
from storyjudge.store.collections import Collection
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate

_SYNONYMS = {"article_id": ("article", "id"), "cluster": ("cluster_id", "story", "story_id")}
# For a file that is said to be of a kind, more can be taken to mean its articles.
_FOR_ARTICLES = {
    "article_id": ("article", "id", "item", "article_ids"),
    "article_ids": ("article_id", "articles", "item"),
}
_NOT_ANSWERS = {"decided", "explanation", "evidence", "gold_covers", "article_id", *ABOUT_THE_ARTICLE}


class CandidateFile(NamedTuple):
    kind: Kind
    candidates: list[Candidate]
    coverage: Coverage
    unused_columns: Sequence[str] = ()
    new_articles: Sequence[Article] = ()


def read_candidates(
    path: Path,
    kinds: Sequence[Kind] = tuple(KINDS.values()),
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> CandidateFile:
    """As whichever of `kinds` explains most of its columns. `columns` gives the file's names for some of ours."""
    lines = read_rows(path, _columns(kinds, columns or {}), encoding)
    if (first := next(lines, None)) is None:
        raise StoryjudgeError(f"{path.name} has no rows.")
    if absent := [theirs for ours, theirs in (columns or {}).items() if theirs and ours not in first[1]]:
        raise StoryjudgeError(f"{path.name} has no column {absent[0]!r}. {choices(first[1])}")
    kind, seen = _likeliest_kind(path, kinds, first[1].keys()), dict[str, Value]()
    covered = found if isinstance(found := first[1].pop("gold_covers", None), dict) else {}

    def rows() -> Iterator[tuple[Where, Record]]:
        for line, row in chain([first], lines):
            seen.update(row)
            yield line, row

    candidates = kind.read(path, rows())
    unused = [name for name in seen if name not in kind.known_columns() and name not in _NOT_ANSWERS]
    return CandidateFile(kind, candidates, Coverage.from_json(covered), unused)


def _columns(kinds: Sequence[Kind], chosen: Mapping[str, str]) -> Columns:
    ours = sorted({name for kind in kinds for name in kind.known_columns()})
    if unknown := chosen.keys() - ours:
        raise StoryjudgeError(f"There is no column of ours called {min(unknown)!r}. {choices(ours)}")
    wanted = "the columns of a run or a gold, such as article_id and cluster, or item and label"
    names: dict[str, Sequence[str]] = dict.fromkeys(ours, ())
    names |= {name: others for name, others in _SYNONYMS.items() if name in names}
    if len(kinds) == 1:
        (kind,) = kinds
        expected = dict.fromkeys([*kind.signature, *(field.name for field in kind.fields)])
        wanted = f"the columns of {kind.plural}: {', '.join(expected)}"
        names |= {field.name: (field.label, *field.former_names) for field in kind.fields}
        for name in _FOR_ARTICLES.keys() & kind.signature:
            names = {name: _FOR_ARTICLES[name]} | {other: names[other] for other in names if other not in _FOR_ARTICLES}
    return Columns(wanted, lambda given: any(kind.fits(given) for kind in kinds), names, chosen)


def _likeliest_kind(path: Path, kinds: Sequence[Kind], columns: Set[str]) -> Kind:
    explained = {kind: len(kind.known_columns() & columns) for kind in kinds if kind.fits(columns)}
    best = [kind for kind, count in explained.items() if count == max(explained.values())]
    if len(best) > 1:
        names = [kind.name for kind in best]
        raise AmbiguousKind(
            f"{path.name} may hold {' or '.join(kind.plural for kind in best)}. Say which (--kind). {choices(names)}",
            names,
        )
    return best[0]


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
