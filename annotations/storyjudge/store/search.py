"""A selection as SQL, and the index that finds articles by their words."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any

from storyjudge.model.folding import fold, folded_words
from storyjudge.model.query import And, Not, Or, Query, Term
from storyjudge.model.selection import Selection
from storyjudge.store.bulk import Pacer
from storyjudge.store.database import Store
from storyjudge_engine.progress import Progress, silent

MATCHING = "key in (select rowid from articles_search where articles_search match ?)"
NOT_MATCHING = f"not {MATCHING}"


def _expression(query: Query) -> tuple[str, bool]:
    """An FTS5 query, and whether the articles wanted are those that it does not find. FTS5 has no NOT on its own."""
    match query:
        case Term(text):
            # Folded words have no quotation marks, and a quoted phrase is only ever text to FTS5.
            phrase = '"' + " ".join(folded_words(text)) + '"'
            return (f"{phrase}*" if text.endswith("*") else phrase), False
        case Not(part):
            expression, inverted = _expression(part)
            return expression, not inverted
        case And(parts):
            return _all_of(parts)
        case Or(parts):
            expression, inverted = _all_of([Not(part) for part in parts])  # De Morgan's law.
            return expression, not inverted


def _all_of(parts: Sequence[Query]) -> tuple[str, bool]:
    expressions = [_expression(part) for part in parts]
    wanted = " AND ".join(expression for expression, inverted in expressions if not inverted)
    unwanted = " OR ".join(expression for expression, inverted in expressions if inverted)
    if wanted and unwanted:
        return f"(({wanted}) NOT ({unwanted}))", False
    return f"({wanted or unwanted})", not wanted


def conditions(selection: Selection) -> tuple[str, list[str]]:
    query = selection.query()
    expression, inverted = _expression(query) if query else ("", False)
    tests = [
        (NOT_MATCHING if inverted else MATCHING, expression),
        ("published >= ?", selection.since),
        ("published <= ?", selection.until and f"{selection.until}~"),
        ("source = ?", selection.source),
        ("lang = ?", selection.lang),
    ]
    return " and ".join(test for test, value in tests if value) or "1", [value for _, value in tests if value]


def time_conditions(selection: Selection) -> str:
    """Further tests that all the selected articles pass in any time zone, for a search by the index of times."""
    limits = (">", selection.since, -2), ("<", selection.until, 2)
    return "".join(
        f" and time {test} {(date.fromisoformat(day) - date(1970, 1, 1)).days * 86400 + days * 86400}"
        for test, day, days in limits
        if day
    )


def _folded(column: str) -> str:
    """Text with as many bytes as characters is ASCII, and need not go through Python."""
    return f"iif(length({column}) = length(cast({column} as blob)), {column}, fold({column}))"


def index_new_articles(store: Store, progress: Progress = silent) -> None:
    """In short steps, between which judges can answer. It goes on from wherever it was stopped."""
    last, done = store.value("select last_article from bulk"), int(store.meta("indexed") or 0)
    first, pacer = done, Pacer(store)
    while done < last:
        progress("Indexing for search", done - first, last - first)
        with _writable_if_private(store), pacer.step(min(pacer.size, last - done)):
            start = int(store.meta("indexed") or 0)  # Another connection may have done some.
            done = max(start, min(last, start + pacer.size))
            store.connection.create_function("fold", 1, fold)
            rows = f"select key, {_folded('title')}, {_folded('text')} from articles where key > ? and key <= ?"
            store.rows(f"insert into articles_search (rowid, title, text) {rows}", start, done)
            store.set_meta("indexed", str(done))


def as_indexed(store: Store, keys: Sequence[int]) -> Iterator[Any]:
    """The index keeps no text, so to forget an article it must be told what it was given."""
    sql = "select a.key, title, text from json_each(?) wanted cross join articles a on a.key = wanted.value"
    for key, title, text in store.look_up(sql, keys):
        yield {"key": key, "title": fold(title), "text": fold(text)}


@contextmanager
def _writable_if_private(store: Store) -> Iterator[None]:
    """A read-only project in an earlier format is read through a nameless copy, which needs its own index."""
    if store.value("select file from pragma_database_list where name = 'main'"):
        yield
        return
    store.rows("pragma query_only = off")
    try:
        yield
    finally:
        store.rows("pragma query_only = on")
