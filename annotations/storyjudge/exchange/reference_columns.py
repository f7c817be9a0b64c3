"""The columns of a table of events that cites no articles, such as ACLED's or UCDP's."""

from collections.abc import Iterable, Sequence, Set

from storyjudge.exchange.candidate_columns import BY_TEXT, Match
from storyjudge.exchange.options import CandidateOptions
from storyjudge.formats.columns import Columns
from storyjudge.kinds.base import Kind
from storyjudge.kinds.events import EVENTS
from storyjudge.model.fields import POINT

OWN = "storyjudge_"  # Before the name of a field that the other columns of an export cannot hold.

WIDER_PLACES = ("admin3", "admin2", "admin1", "country")
DATE_PARTS = ("year", "month", "day")
# Those that are no fields, with their other names. The first is ACLED's, where it has one.
_DETAILS = {
    "reference_id": ("event id cnty", "id", "event id", "incident id"),
    "event_type": ("type of violence", "type"),  # For a scheme, whose own labels may be others.
    "sub_event_type": ("sub type", "disaster subtype"),
    "date_end": ("end date",),
    "admin3": (),
    "admin2": ("adm 2", "district", "county"),
    "admin1": ("adm 1", "state", "province", "provstate"),
    "country": ("country txt", "country name"),
    "notes": ("source headline", "description", "summary", "details"),
    "time_precision": (),
    "geo_precision": (),
    "date_prec": (),
    "where_prec": (),
    "year": ("iyear", "start year"),
    "month": ("imonth", "start month"),
    "day": ("iday", "start day"),
}
_CODEBOOK_MARKS = ("event_id_cnty", "sub_event_type", "geo_precision", "type_of_violence", "where_prec", "relid")
_ARTICLES = {"article_ids": ("article id", "articles", "article", "item")}


def reference_roles(kind: Kind) -> list[str]:
    """What a column can be, besides a field."""
    return [name for name in _DETAILS if name not in kind.known_columns() and (name != "event_type" or kind.scheme)]


def reference_match(kind: Kind, options: CandidateOptions) -> Match:
    form = kind.event_form
    assert form
    theirs = {name: (name, *others) for name, others in EVENTS.other_names.items()}
    stands_for = {form.date.name: "date", form.place.name: "place"}
    stands_for |= dict(zip(form.point_columns, ("lat", "lon"), strict=True))
    names: dict[str, Sequence[str]] = {}
    for field in kind.fields:
        for column in field.columns:
            takes_theirs = column in stands_for or field.type == "count" or not kind.scheme
            names[column] = theirs.get(stands_for.get(column, column), ()) if takes_theirs else ()
        names[OWN + field.name] = ()
    if kind.scheme and form.type and form.type.name == "type":
        names["type"] = theirs["type"]
    names |= {name: _DETAILS[name] for name in reference_roles(kind)} | {f"{OWN}article_ids": (), "score": ()}

    def enough(given: Set[str]) -> int:
        has_date = form.date.name in given or given >= {"year", "month"}
        has_place = not given.isdisjoint((form.place.name, *WIDER_PLACES)) or given >= set(form.point_columns)
        return len(given & names.keys()) if has_date and has_place else 0

    chosen = {ours: name for ours, name in options.columns.items() if ours in names}
    return Match(kind, Columns("a date and a place", enough, names, chosen, has_header=options.header))


def reference_matches(kinds: Sequence[Kind], options: CandidateOptions) -> list[Match]:
    """None, if the user has named a column of articles, or one that only other kinds have."""
    named = {ours for ours, theirs in options.columns.items() if theirs}
    matches = (reference_match(kind, options) for kind in kinds if kind.event_form)
    return [] if BY_TEXT in named else [match for match in matches if named <= match.columns.names.keys()]


def best_reference_match(own: Sequence[str], matches: Sequence[Match], options: CandidateOptions) -> Match | None:
    """A scheme is taken over the built-in form only if the table has columns for more of its fields."""
    if _has_any(own, Columns("", len, _ARTICLES, options.columns)):
        return None

    def fields_explained(match: Match) -> tuple[int, bool, bool]:
        given = set(match.columns.rename(own))
        has = [
            not given.isdisjoint((field.name, OWN + field.name)) for field in match.kind.fields if field not in POINT
        ]
        is_its_export = all(has) and f"{OWN}article_ids" in given
        return sum(has), is_its_export, not match.kind.scheme

    return max((match for match in matches if match.columns.fit(tuple(own))[0]), key=fields_explained, default=None)


def is_ucdps(own: Iterable[str]) -> bool:
    return _has_any(own, Columns("", len, {"type_of_violence": ()}))


def follows_a_codebook(own: Iterable[str]) -> bool:
    """Whether the table is ACLED's or UCDP's."""
    return _has_any(own, Columns("", len, dict.fromkeys(_CODEBOOK_MARKS, ())))


def _has_any(own: Iterable[str], columns: Columns) -> bool:
    return not columns.names.keys().isdisjoint(columns.rename(own))
