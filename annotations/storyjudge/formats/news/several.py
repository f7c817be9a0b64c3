"""Signs that a file which no reader knows holds several documents, and must not pass for one."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from storyjudge.formats.news.markup import paragraphs
from storyjudge.model.dates import day_in

_COUNTER = re.compile(r"(?:Do[ck]ument\w?|Article|Artikel|Record|Story|Item) #?\d+(?: \w{2,3} \d+)?:?", re.IGNORECASE)
_LABEL = re.compile(
    r"(title|headline|titre|titel|título|titolo|date|datum|fecha|published|publication date|source|publication|author"
    r"|byline|full text|text|body|url) ?:.*",
    re.IGNORECASE,
)
_RULE = re.compile(r"([-_=*#~])\1{4,}|\*{4} \*.*")  # The second is IRaMuTeQ's.
_SHORTEST_DOCUMENT = 80  # Characters.


def documents_in_text(lines: Sequence[str]) -> int:
    """By what each would repeat: "Document 2 of 9", labels such as "Title:", or a rule with a date near it."""
    counters = [line for line in lines if _COUNTER.fullmatch(line) and len(re.findall(r"\d+", line)) == 2]
    labels = Counter(match[1].lower() for line in lines if (match := _LABEL.fullmatch(line)))
    has_titles = any(labels[name] > 1 for name in ("title", "headline", "titre", "titel", "título", "titolo"))
    labelled = sorted(labels.values())[-2] if has_titles and len(labels) > 1 else 0
    starts = [0, *(at + 1 for at, line in enumerate(lines) if _RULE.fullmatch(line))]
    dates = {
        at
        for start in starts
        for at in range(start, min(start + 5, len(lines)))
        if len(starts) > 1 and _is_date(lines[at])
    }
    dated = sum(at - 1 not in dates for at in dates)
    return max(1, len(counters), labelled, min(dated, len(starts)))


def _is_date(line: str) -> bool:
    if len(line) > 60 or "update" in line.lower():  # One report may have several dated updates.
        return False
    return bool(day_in(line) or re.search(r"\b(\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})\b", line))


def documents_in_page(page: Any, extracted: str) -> int:
    """Blocks that are alike, each an <article> or dated, of which no one gave most of the text that was extracted."""
    most, extracted = 1, " ".join(extracted.split())
    for parent in page.iter("body", "main", "div", "section", "ul", "ol"):
        alike: dict[tuple[str, str], list[Any]] = {}
        for child in parent.iterchildren("article", "div", "section", "li"):
            alike.setdefault((child.tag, "" if child.tag == "article" else child.get("class")), []).append(child)
        for blocks in alike.values():
            if len(blocks) > most:
                sizes = [
                    size for block in blocks if (size := _size_if_document(block, extracted)) >= _SHORTEST_DOCUMENT
                ]
                if sum(sizes) > len(extracted) / 2 and max(sizes) < 0.8 * sum(sizes):
                    most = max(most, len(sizes))
    return most


def _size_if_document(block: Any, extracted: str) -> int:
    lines = paragraphs(block)
    if block.tag == "article" or block.find(".//time") is not None or any(map(_is_date, lines)):
        return sum(len(line) for line in lines if line in extracted)
    return 0
