"""The keywords that a page or an archive gives for an article."""

import re
from collections.abc import Iterable, Mapping

_COLUMN = re.compile(r"(?i)\s*((meta|news)[ _-]?)?keywords\s*")


def keywords_in(columns: Mapping[str, object]) -> list[str]:
    """From the columns called keywords, meta_keywords or news_keywords, each a list or a text."""
    cells = (cell for name, cell in columns.items() if _COLUMN.fullmatch(name))
    entries = (entry for cell in cells for entry in (cell if isinstance(cell, list) else [cell]))
    return split_keywords(entry for entry in entries if isinstance(entry, str))


def split_keywords(lists: Iterable[str]) -> list[str]:
    """Each once. Commas divide a list only if nothing else does, as "Leeds, England" may be one keyword."""
    found: dict[str, str] = {}
    for written in lists:
        for part in re.split("[;|]" if re.search("[;|]", written) else "[,，、،]", written):
            keyword = " ".join(part.split()).strip("[]'\" ")  # Scrapers write Python's lists into cells.
            found.setdefault(keyword.casefold(), keyword)
    return list(filter(None, found.values()))
