"""Choosing articles, and the index that finds them by their words."""

import re
from dataclasses import dataclass
from datetime import date

from storyjudge.store.bulk import Pacer
from storyjudge.store.database import Store
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent

MATCHING = "key in (select rowid from articles_search where articles_search match ?)"

# Chinese, Japanese and Thai have no spaces, so the index holds whole phrases and cannot find a word in one.
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")


@dataclass(frozen=True)
class Selection:
    """Which articles to take. Days are inclusive, and are the days that the sources wrote."""

    search: str = ""
    since: str = ""
    until: str = ""
    source: str = ""
    lang: str = ""

    def __post_init__(self) -> None:
        for day in filter(None, (self.since, self.until)):
            try:
                valid = date.fromisoformat(day).isoformat() == day
            except ValueError:
                valid = False
            if not valid:
                raise StoryjudgeError(f"{day!r} is not a day. Write it like 2024-03-31.")

    def terms(self) -> list[str]:
        """The words and quoted phrases of the search."""
        found = (phrase or word for phrase, word in re.findall(r'"([^"]*)"|([^\s"]+)', self.search.replace("\0", " ")))
        return [term for term in found if re.search(r"\w", term)]

    def where(self) -> tuple[str, list[str]]:
        # Quoted terms are text to FTS5, whatever they hold. A final * asks for a prefix.
        indexed = [f'"{term}"{"*" * term.endswith("*")}' for term in self.terms() if not _UNSPACED.search(term)]
        tests = [
            (MATCHING, " ".join(indexed)),
            *(("instr(title || ' ' || text, ?)", term) for term in self.terms() if _UNSPACED.search(term)),
            ("published >= ?", self.since),
            ("published <= ?", self.until and f"{self.until}~"),
            ("source = ?", self.source),
            ("lang = ?", self.lang),
        ]
        return " and ".join(test for test, value in tests if value) or "1", [value for _, value in tests if value]

    def times(self) -> str:
        """Further tests that all the selected articles pass in any time zone, for a search by the index of times."""
        limits = (">", self.since, -2), ("<", self.until, 2)
        return "".join(
            f" and time {test} {(date.fromisoformat(day) - date(1970, 1, 1)).days * 86400 + days * 86400}"
            for test, day, days in limits
            if day
        )


EVERYTHING = Selection()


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
