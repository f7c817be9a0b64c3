"""Filtering candidates by their days, type, country, toll, status and words."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from storyjudge.kinds import Kind
from storyjudge.model.choice_fields import NESTING, usual_label
from storyjudge.model.fields import Field, Value
from storyjudge.model.filters import STATUSES, UNKNOWN, CandidateFilter, FilterOptions
from storyjudge.model.labels import label_key
from storyjudge.model.query import Query, matches
from storyjudge.model.selection import Selection
from storyjudge.reports.overviews import Overviews
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate

Test = Callable[[Candidate], bool]


def filter_options(kind: Kind, candidates: Sequence[Candidate]) -> FilterOptions:
    types: Counter[tuple[str, ...]] = Counter()
    if kind.type_field:
        for paths, count in Counter(map(kind.type_paths, candidates)).items():
            for wider in _with_wider(paths):
                types[wider] += count
    countries = Counter(_countries(kind, candidates) if kind.has_places else ())
    statuses = Counter(str(found.details["status"]) for found in candidates if "status" in found.details)
    return FilterOptions(
        kind.has_days,
        kind.type_field.label if kind.type_field else "",
        dict(sorted(types.items(), key=lambda pair: (pair[0] == (UNKNOWN,), [*map(str.casefold, pair[0])]))),
        dict(sorted(countries.items(), key=lambda pair: (pair[0] == UNKNOWN, pair[0]))),
        {field.name: field.label for field in kind.toll_fields},
        {status: statuses[status] for status in STATUSES} if statuses.keys() & STATUSES else {},
    )


def filtered(
    kind: Kind, overviews: Overviews, candidates: Sequence[Candidate], wanted: CandidateFilter
) -> Sequence[Candidate]:
    """Raises if a filter means nothing for the kind. The quickest go first, and leave the others less to do."""
    kept = _with_status(kind, candidates, wanted.status)
    if wanted.toll is not None:
        kept = list(filter(_toll_test(kind, wanted), kept))
    if wanted.type:
        kept = list(filter(_type_test(kind, candidates, wanted.type), kept))
    if wanted.country:
        country = _known_country(kind, wanted.country)
        kept = [found for found, own in zip(kept, _countries(kind, kept), strict=True) if own == country]
    if wanted.since or wanted.until:
        kept = _within_days(kind, overviews, kept, wanted.since, wanted.until or "9999-12-31")
    if query := Selection(wanted.search).query():
        kept = list(filter(_search_test(kind, overviews, wanted.search, query), kept))
    return kept


def _no_such_filter(kind: Kind, what: str) -> StoryjudgeError:
    return StoryjudgeError(f"These {kind.plural} have no {what} to filter by.")


def _with_status(kind: Kind, candidates: Sequence[Candidate], status: str) -> Sequence[Candidate]:
    if status == "all":
        return candidates
    if not status:
        return [found for found in candidates if found.details.get("status") != "rejected"]
    if candidates and not any("status" in found.details for found in candidates):
        raise _no_such_filter(kind, "status")
    return [found for found in candidates if found.details.get("status") == status]


def _toll_test(kind: Kind, wanted: CandidateFilter) -> Test:
    name, least = _toll_field(kind, wanted.toll_of).name, wanted.toll
    if not isinstance(least, int):
        return lambda found: found.fields.get(name) is None
    return lambda found: (toll := found.fields.get(name)) is not None and _lower_end(toll) >= least


def _toll_field(kind: Kind, name: str) -> Field:
    if not kind.toll_fields:
        raise _no_such_filter(kind, "toll")
    for field in kind.toll_fields:
        if not name or label_key(name) in (label_key(field.name), label_key(field.label)):
            return field
    names = ", ".join(field.name for field in kind.toll_fields)
    raise StoryjudgeError(f"{name!r} is not a count of these {kind.plural}. Choose from: {names}.")


def _lower_end(count: Value) -> float:
    """Of a range such as 200-300, only so many are certain."""
    return int(re.split(r"\D", count)[0]) if isinstance(count, str) else float(count)


def _type_test(kind: Kind, candidates: Sequence[Candidate], name: str) -> Test:
    if not (field := kind.type_field):
        raise _no_such_filter(kind, "type")
    own = set(map(kind.type_paths, candidates))
    occurring = {wider for paths in own for wider in _with_wider(paths)}
    possible = _with_wider(tuple(label.split(NESTING)) for label in (*field.options, *kind.usual_values(field)))
    known, wanted = {*occurring, *possible, (UNKNOWN,)}, label_key(usual_label(name))
    # A type goes by its whole path or else, if no path is written so, by its last part.
    meant = {path for path in known if label_key(NESTING.join(path)) == wanted and (path in occurring or field.options)}
    meant = meant or {path for path in known if label_key(path[-1]) == wanted}
    if candidates and not meant:
        names = ", ".join(sorted({path[-1] for path in occurring}))
        raise StoryjudgeError(f"{name!r} is not a type of these {kind.plural}. They have: {names}.")
    fitting = {paths for paths in own if not meant.isdisjoint(_with_wider(paths))}
    return lambda found: kind.type_paths(found) in fitting


def _with_wider(paths: Iterable[tuple[str, ...]]) -> set[tuple[str, ...]]:
    return {path[: at + 1] for path in paths for at in range(len(path))} or {(UNKNOWN,)}


def _countries(kind: Kind, candidates: Sequence[Candidate]) -> Iterator[str]:
    from storyjudge.reports.maps.places import country_of

    return ((place and country_of(place)) or UNKNOWN for place in map(kind.named_place, candidates))


def _known_country(kind: Kind, name: str) -> str:
    from storyjudge.reports.maps.places import country_called

    if not kind.has_places:
        raise _no_such_filter(kind, "country")
    if not (country := UNKNOWN if label_key(name) == UNKNOWN else country_called(name)):
        raise StoryjudgeError(f"No country is called {name!r}. Try its usual English name.")
    return country


def _within_days(
    kind: Kind, overviews: Overviews, candidates: Sequence[Candidate], since: str, until: str
) -> list[Candidate]:
    """What has no date of its own goes by the days of its articles."""
    if not kind.has_days:
        raise _no_such_filter(kind, "days")
    periods = list(map(kind.period, candidates))
    overviews.read_origins(found for found, period in zip(candidates, periods, strict=True) if not period)

    def overlaps(first: str, last: str) -> bool:
        return first[:10] <= until and last >= since[: len(last)]  # A month or a year covers all its days.

    def is_reported(found: Candidate) -> bool:
        days = overviews.origins(found).days
        if any(overlaps(day, day) for day in (days[:1] if kind.date_field else days)):
            return True
        search = kind.search_for(found)
        return bool(search) and overviews.articles.count(Selection(search, since, until)) > 0

    return [
        found
        for found, period in zip(candidates, periods, strict=True)
        if (overlaps(*period) if period else is_reported(found))
    ]


def _search_test(kind: Kind, overviews: Overviews, search: str, query: Query) -> Test:
    """A name must itself have the words. Anything else needs an article that has them, or that id."""
    if kind.titled_by:
        return lambda found: matches(query, kind.title(found.fields))
    articles, id_ = set(overviews.articles.ids(Selection(search))), search.strip().upper()

    def test(found: Candidate) -> bool:
        if found.details.get("id") == id_:
            return True
        if found.article_ids:
            return not articles.isdisjoint(found.article_ids)
        return matches(query, " ".join(text for _, text in kind.facts(found.fields)) or kind.title(found.fields))

    return test
