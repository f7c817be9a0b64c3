"""Runs and golds as rows of a file. The columns say which kind a file holds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from storyjudge.formats.columns import Columns, Row, text_of
from storyjudge.formats.rows import read_rows
from storyjudge.formats.writing import is_json_lines, write_rows
from storyjudge.kinds import CLUSTERING, EVENTS, KINDS, LABELS, PLACES, Kind
from storyjudge.model.fields import Field
from storyjudge.model.labels import Spellings
from storyjudge.model.problems import Where, at_line, bad_line
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate

# "Flood" and "flood" are one cluster, but generated ids such as dJ4x and dj4X are two.
_GENERATED = re.compile(r"^[A-Za-z]{1,2}$|[a-z][A-Z]|[A-Z]{2}[a-z]|\d[A-Za-z]|[A-Za-z]\d|_")
_NOT_LABELLED = "?"  # In a table of events, where an empty cell says that nothing was reported.
_ARTICLE_IDS = Field("article_ids", "Articles", "phrases")
_OURS = {
    "score",
    "article_ids",
    *(name for kind in KINDS.values() for name in (*kind.signature, *(f.name for f in kind.fields))),
}


def _kind_with(names: set[str]) -> Kind | None:
    return next((kind for kind in KINDS.values() if names.issuperset(kind.signature)), None)


_COLUMNS = Columns(
    "the columns of a run or a gold, such as article_id and cluster, or item and label",
    lambda names: _kind_with(names) is not None,
    dict.fromkeys(sorted(_OURS), ())
    | {"article_id": ("article", "id"), "cluster": ("cluster_id", "story", "story_id")},
)

Lines = Iterable[tuple[Where, Row]]


def read_candidates(path: Path, encoding: str | None = None) -> tuple[Kind, list[Candidate], Row]:
    """Also what a gold covers, if its first row says."""
    lines = read_rows(path, _COLUMNS, encoding)
    first = next(lines, None)
    if first is None or (kind := _kind_with(set(first[1]))) is None:
        raise StoryjudgeError(f"{path.name} has no rows.")
    covered = found if isinstance(found := first[1].pop("gold_covers", None), dict) else {}
    rows = chain([first], lines)
    if kind is CLUSTERING:
        return kind, _clusters(path, rows), covered
    if kind is LABELS:
        return kind, _labels(path, rows), covered
    candidates = []
    for line, row in rows:
        with at_line(path, line):
            candidates.append(_candidate(kind, row))
    return kind, candidates, covered


def _score(row: Row) -> float | None:
    text = text_of(row, "score")
    try:
        score = float(text.replace(",", ".")) if text else None
    except ValueError:
        raise ValueError(f"score must be a number, not {text!r}") from None
    return score if score == score else None


def _clusters(path: Path, rows: Lines) -> list[Candidate]:
    cluster_of: dict[str, str] = {}
    members: dict[str, list[str]] = {}
    spellings = Spellings()
    firsts: dict[str, tuple[float | None, dict[str, Any]]] = {}
    for line, row in rows:
        try:
            article, cluster = text_of(row, "article_id", required=True), text_of(row, "cluster", required=True)
            if cluster not in members and (" " in cluster or not _GENERATED.search(cluster)):
                cluster = spellings.usual(cluster)
            if cluster not in members:
                members[cluster], firsts[cluster] = [], (_score(row), {"cluster": cluster})
                if isinstance(details := row.get("details"), dict):
                    firsts[cluster][1].update(details)
                if decided := text_of(row, "decided"):
                    firsts[cluster][1]["decided"] = decided
            if original := text_of(row, "copy_of"):
                firsts[cluster][1].setdefault("copies", {})[article] = original
        except ValueError as error:
            raise bad_line(path, line, error) from None
        if article not in cluster_of:
            cluster_of[article] = cluster
            members[cluster].append(article)
        elif cluster_of[article] != cluster:
            raise bad_line(path, line, f"article {article} is in two clusters, {cluster_of[article]} and {cluster}")
    return [Candidate(tuple(members[cluster]), {}, *firsts[cluster]) for cluster in members]


def _labels(path: Path, rows: Lines) -> list[Candidate]:
    found: dict[str, Candidate] = {}
    spellings = Spellings()
    for line, row in rows:
        with at_line(path, line):
            candidate = _candidate(LABELS, row | {"label": spellings.usual(text_of(row, "label"))})
            item = candidate.fields["item"]
            if found.setdefault(item, candidate).fields != candidate.fields:
                raise ValueError(f"item {item} has two labels. Answers of several judges are imported as judgments")
    return list(found.values())


def _candidate(kind: Kind, row: Row) -> Candidate:
    if missing := [name for name in kind.signature if name not in row]:
        raise ValueError(f"the file holds {kind.plural}, but this row has no {missing[0]}")
    if kind is EVENTS:
        row = {name: value for name, value in row.items() if value != _NOT_LABELLED}
    fields = {field.name: field.parse(row[field.name]) for field in kind.fields if field.name in row}
    if kind is PLACES and fields["start"] >= fields["end"]:
        raise ValueError("start must be less than end")
    if "article_id" in kind.signature:
        articles = [text_of(row, "article_id", required=True)]
    else:
        ids = row.get("article_ids")
        articles = _ARTICLE_IDS.parse([str(one) for one in ids] if isinstance(ids, list) else ids)
    taken = {*fields, *kind.signature, "article_ids", "score"}
    details = {name: value for name, value in row.items() if name not in taken and value != ""}
    return Candidate(tuple(dict.fromkeys(articles)), fields, _score(row), details)


def write_candidates(path: Path, kind: Kind, candidates: Sequence[Candidate], covered: Row, *, is_gold: bool) -> int:
    """JSON Lines holds everything; a table leaves out what a gold covers, and the details of a story."""
    whole = is_json_lines(path)
    if kind is EVENTS and is_gold and not whole:
        blanks = {name: _NOT_LABELLED for found in candidates for name in found.fields}
        candidates = [replace(found, fields=blanks | dict(found.fields)) for found in candidates]

    def rows() -> Iterator[Row]:
        for at, row in enumerate(chain.from_iterable(_rows(kind, found, whole) for found in candidates)):
            yield row | {"gold_covers": covered} if whole and covered and not at else row

    return write_rows(path, rows, kind.signature)


def _rows(kind: Kind, candidate: Candidate, whole: bool) -> Iterator[Row]:
    more = {} if candidate.score is None else {"score": candidate.score}
    if kind is CLUSTERING:
        details = candidate.details
        cluster, copies = details.get("cluster") or kind.candidate_id(candidate), details.get("copies", {})
        more |= {"decided": details["decided"]} if "decided" in details else {}
        rest = {name: value for name, value in details.items() if name not in ("cluster", "copies", "decided")}
        for at, article in enumerate(candidate.article_ids):
            copy = {"copy_of": copies[article]} if article in copies else {}
            yield {"article_id": article, "cluster": cluster, **more, **copy} | (
                {"details": rest} if whole and rest and not at else {}
            )
    elif "article_id" in kind.signature:
        yield {"article_id": candidate.article_ids[0], **candidate.fields, **more, **candidate.details}
    else:
        articles = {} if kind is LABELS else {"article_ids": candidate.article_ids}
        yield {**articles, **candidate.fields, **more, **candidate.details}
