"""A selection as SQL, and the index that finds articles by their words."""

import re
from datetime import date

from storyjudge.model.selection import Selection
from storyjudge.store.bulk import Pacer
from storyjudge.store.database import Store
from storyjudge_engine.progress import Progress, silent

MATCHING = "key in (select rowid from articles_search where articles_search match ?)"

# Chinese, Japanese and Thai have no spaces, so the index holds whole phrases and cannot find a word in one.
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")


def conditions(selection: Selection) -> tuple[str, list[str]]:
    # Quoted terms are text to FTS5, whatever they hold. A final * asks for a prefix.
    indexed = [f'"{term}"{"*" * term.endswith("*")}' for term in selection.terms() if not _UNSPACED.search(term)]
    tests = [
        (MATCHING, " ".join(indexed)),
        *(("instr(title || ' ' || text, ?)", term) for term in selection.terms() if _UNSPACED.search(term)),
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


def index_new_articles(store: Store, progress: Progress = silent) -> None:
    last, done = store.value("select last_article from bulk"), int(store.meta("indexed") or 0)
    first, pacer = done, Pacer(store)
    while done < last:
        progress("Indexing for search", done - first, last - first)
        with pacer.step(min(pacer.size, last - done)):
            start = int(store.meta("indexed") or 0)  # Another connection may have done some.
            done = max(start, min(last, start + pacer.size))
            rows = "select key, title, text from articles where key > ? and key <= ?"
            store.rows(f"insert into articles_search (rowid, title, text) {rows}", start, done)
            store.set_meta("indexed", str(done))
