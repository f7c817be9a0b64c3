"""Between marks in articles, and the places, key-phrases or named events that they stand for."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from storyjudge.judging.answers import entry_key, value_key
from storyjudge.judging.model import SPANS
from storyjudge.kinds import KEYPHRASES, PLACES, Kind
from storyjudge.runs.describing import claimed_words
from storyjudge_engine.records import Article, Candidate

Mark = dict[str, Any]


def to_marks(kind: Kind, article: Article, claims: Iterable[Candidate]) -> list[Mark]:
    """Where claims show in an article: a place's own span, or the first mention of each phrase."""
    marks = []
    for claim in claims:
        if kind is PLACES:
            marks.append({"field": "text", **claim.fields})
        for phrase in claimed_words(kind, claim):
            pattern = re.compile(rf"(?<!\w){re.escape(phrase)}(?!\w)", re.IGNORECASE)
            for part in ("text", "title"):
                if found := pattern.search(getattr(article, part)):
                    marks.append({"field": part, "start": found.start(), "end": found.end(), "surface": found[0]})
                    break
    distinct = {entry_key(SPANS, mark): mark for mark in marks}
    return [distinct[key] for key in sorted(distinct)]


def from_marks(kind: Kind, marked: Mapping[str, Sequence[tuple[Mark, Mapping[str, Any]]]]) -> list[Candidate]:
    """`marked` has each article's marks, each with the details for its candidate."""
    found: list[Candidate] = []
    named: dict[Any, tuple[str, Mapping[str, Any], dict[str, None]]] = {}
    for article, marks in marked.items():
        if kind is KEYPHRASES:
            phrases = {value_key(mark["surface"]): mark["surface"] for mark, _ in marks}
            found.append(
                Candidate((article,), {"keyphrases": list(phrases.values())}, None, marks[0][1] if marks else {})
            )
        elif kind is PLACES:
            in_text = ((mark, details) for mark, details in marks if mark.get("field", "text") == "text")
            found += [
                Candidate((article,), {f.name: m[f.name] for f in PLACES.fields if f.name in m}, None, d)
                for m, d in in_text
            ]
        else:
            for mark, details in marks:
                named.setdefault(value_key(mark["surface"]), (mark["surface"], details, {}))[2][article] = None
    commonest_first = sorted(named.values(), key=lambda entry: -len(entry[2]))
    return found + [
        Candidate(tuple(articles), {"name": name}, None, details) for name, details, articles in commonest_first
    ]
