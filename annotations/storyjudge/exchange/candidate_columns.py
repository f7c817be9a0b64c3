"""Which kind a table of a run or a gold holds, and which of its columns are which."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from storyjudge.exchange.options import CandidateOptions
from storyjudge.formats.columns import Columns, Row
from storyjudge.formats.rows import NoHeader, read_rows
from storyjudge.kinds.base import Kind
from storyjudge.model.imports import listed
from storyjudge.model.problems import AmbiguousKind
from storyjudge.model.wording import choices
from storyjudge_engine.errors import StoryjudgeError

BY_TEXT = "text"  # The role of a column that has an article's title, text or link, in place of its id.

_SAMPLE_ROWS = 50
_TEXT_NAMES = ("title", "headline", "source headline", "document", "body", "content", "url", "link")
_ARTICLE_NAMES = {"article_id": ("article", "id")}
_LOOSE_ARTICLE_NAMES = {
    "article_id": ("item", "article ids", "doc id"),
    "article_ids": ("article id", "articles", "item"),
}
_ANY_KIND = "the columns of a run or a gold, such as article_id and cluster, or item and label"


class Match(NamedTuple):
    kind: Kind
    columns: Columns


def article_column(kind: Kind) -> str:
    """Empty for a kind that is not about articles."""
    return next((name for name in kind.signature if name in ("article_id", "article_ids", "item")), "")


def offered_columns(kind: Kind) -> list[str]:
    fields = (column for field in kind.fields for column in field.columns)
    by_text = [BY_TEXT] if article_column(kind) else []
    return list(dict.fromkeys([*kind.signature, *by_text, *fields, "score"]))


def columns_for(kind: Kind, options: CandidateOptions, *, loose: bool) -> Columns:
    """With `loose`, more names count, and a title or a text will do for an id."""
    known, article = kind.known_columns(), article_column(kind)
    names: dict[str, Sequence[str]] = dict.fromkeys(sorted(known), ())
    more = [_ARTICLE_NAMES, kind.other_names]
    if loose:
        more += [kind.loose_names, {name: others for name, others in _LOOSE_ARTICLE_NAMES.items() if name == article}]
        more.append({field.name: (field.label, *field.former_names) for field in kind.fields})
        # Its own article column comes first, so that no other takes the file's.
        names = {name: () for name in (article, *names) if name == article or name not in _LOOSE_ARTICLE_NAMES}
        names.pop("", None)
    for others in more:
        names |= {name: (*names[name], *others[name]) for name in others if name in names}
    by_text = bool(article) and BY_TEXT not in known and (loose or BY_TEXT in options.columns)
    if by_text:
        names[BY_TEXT] = _TEXT_NAMES

    def enough(given: set[str]) -> int:
        explained = len(known & given)
        if by_text and BY_TEXT in given and article not in given and explained:
            return explained + 1 if kind.fits(given | {article}) else 0
        return explained if kind.fits(given) else 0

    wanted = f"the columns of {kind.plural}: {', '.join(name for name in offered_columns(kind) if name != BY_TEXT)}"
    chosen = {ours: theirs for ours, theirs in options.columns.items() if ours in names}
    return Columns(wanted, enough, names, chosen, has_header=options.header)


def first_rows(path: Path, options: CandidateOptions, matches: Sequence[Match]) -> list[Row]:
    """Under the file's own names, even if no kind fits them."""

    def score(own: set[str]) -> int:
        best = max(match.columns.fit(tuple(sorted(own)))[0] for match in matches)
        return 100 * best + len(own - {""}) if best or len(own - {""}) > 1 else 0

    columns = Columns(_ANY_KIND if len(matches) > 2 else matches[0].columns.wanted, score, has_header=options.header)
    rows = [row for _, row in islice(read_rows(path, columns, options.encoding, lambda _: None), _SAMPLE_ROWS)]
    if not rows:  # Let the reader say why.
        next(read_rows(path, columns, options.encoding), None)
        raise StoryjudgeError(f"{path.name} has no rows.")
    return rows


def possible_matches(kinds: Sequence[Kind], options: CandidateOptions) -> tuple[list[Match], list[Match]]:
    """By the usual names, and by looser ones."""
    ours = sorted({BY_TEXT, *(name for kind in kinds for name in kind.known_columns())})
    if unknown := options.columns.keys() - ours:
        raise StoryjudgeError(f"There is no column of ours called {min(unknown)!r}. {choices(ours)}")
    chosen = {name for name, theirs in options.columns.items() if theirs} - {BY_TEXT}
    kinds = [kind for kind in kinds if chosen <= kind.known_columns()] or kinds
    strict, loose = (
        [Match(kind, columns_for(kind, options, loose=loose)) for kind in kinds] for loose in (False, True)
    )
    return strict, loose


def check_chosen(path: Path, own: Sequence[str], options: CandidateOptions) -> None:
    for ours, theirs in options.columns.items():
        if theirs and ours not in Columns("", len, {ours: ()}, {ours: theirs}).rename(own):
            raise StoryjudgeError(f"{path.name} has no column {theirs!r}. {choices(own)}")


def best_match(
    path: Path, rows: Sequence[Row], options: CandidateOptions, strict: Sequence[Match], loose: Sequence[Match]
) -> Match:
    """The kind that explains most of the columns."""
    own = tuple(rows[0])
    sure = [match for match in loose if options.kind or match.kind.is_surely_in(rows)]
    for matches in (sure, strict, loose):
        scores = [match.columns.fit(own)[0] for match in matches]
        best = [match for match, score in zip(matches, scores, strict=True) if score == max(scores) > 0]
        if len(best) > 1:
            names, plurals = [match.kind.name for match in best], " or ".join(match.kind.plural for match in best)
            raise AmbiguousKind(f"{path.name} may hold {plurals}. Say which (--kind). {choices(names)}", names)
        if best:
            return _without_needless_text(best[0], own)
    raise _no_match(path, own, loose)


def _without_needless_text(match: Match, own: tuple[str, ...]) -> Match:
    if article_column(match.kind) not in match.columns.fit(own)[1] or BY_TEXT in match.kind.known_columns():
        return match
    names = {name: others for name, others in match.columns.names.items() if name != BY_TEXT}
    chosen = {name: theirs for name, theirs in match.columns.chosen.items() if name != BY_TEXT}
    return Match(match.kind, replace(match.columns, names=names, chosen=chosen))


def nearest_match(own: Iterable[str], matches: Sequence[Match]) -> tuple[Match, int]:
    """For a table that no kind fits: the one that explains the most columns, and how many."""
    own = list(own)
    counts = [len(match.kind.known_columns().intersection(match.columns.rename(own))) for match in matches]
    return matches[counts.index(max(counts))], max(counts)


def _no_match(path: Path, own: Sequence[str], matches: Sequence[Match]) -> StoryjudgeError:
    (kind, columns), explained = nearest_match(own, matches)
    lacking = [name for name in kind.signature if name not in columns.rename(own)]
    if not lacking or (explained < 2 and len(matches) > 1):
        wanted = _ANY_KIND if len(matches) > 1 else columns.wanted
        return NoHeader(
            f"{path.name} has no header row with {wanted}. Name them (--column OURS=THEIRS). It has {listed(own)}."
        )
    advice = f"Name that column (--column {lacking[0]}=NAME)"
    if lacking[0] == article_column(kind):
        advice += f", or one with each article's title or text (--column {BY_TEXT}=NAME)"
    if kind.event_form:
        named = " ".join(f"--column {field.name}=NAME" for field in (kind.event_form.date, kind.event_form.place))
        advice += f". Events without articles need a date and a place ({named})"
    return NoHeader(
        f"{path.name} seems to hold {kind.plural}, but those need {lacking[0]}. {advice}. It has {listed(own)}."
    )
