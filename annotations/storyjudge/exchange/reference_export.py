"""Writing events in a table like ACLED's or UCDP's. What we do not know stays empty."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from storyjudge.exchange.options import CandidateOptions
from storyjudge.exchange.reference_columns import OWN, reference_match
from storyjudge.exchange.reference_rows import KEPT_COLUMNS, RowReader
from storyjudge.formats.columns import Row
from storyjudge.formats.writing import write_rows
from storyjudge.kinds.base import Kind, ReadArticles
from storyjudge.kinds.reference.days import day_text, possible_days
from storyjudge.kinds.reference.event_table import id_of, type_of, whereabouts_of
from storyjudge.kinds.reference.places import Locator
from storyjudge.kinds.reference.types import UCDP_TYPES, acled_types
from storyjudge.model.fields import Record, is_blank, join_entries
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate

_ACLED = """
    event_id_cnty event_date year time_precision disorder_type event_type sub_event_type actor1 assoc_actor_1 inter1
    actor2 assoc_actor_2 inter2 interaction civilian_targeting iso region country admin1 admin2 admin3 location
    latitude longitude geo_precision source source_scale notes fatalities tags timestamp
"""
_UCDP = """
    id relid year active_year code_status type_of_violence conflict_dset_id conflict_new_id conflict_name dyad_dset_id
    dyad_new_id dyad_name side_a_dset_id side_a_new_id side_a side_b_dset_id side_b_new_id side_b number_of_sources
    source_article source_office source_date source_headline source_original where_prec where_coordinates
    where_description adm_1 adm_2 latitude longitude geom_wkt priogrid_gid country country_id region event_clarity
    date_prec date_start date_end deaths_a deaths_b deaths_civilians deaths_unknown best high low gwnoa gwnob
"""
_GEO_PRECISION = {"site": 1, "town": 1, "near": 2, "district": 2, "region": 3, "area": 3}
_WHERE_PREC = {"site": 1, "town": 1, "near": 2, "district": 3, "region": 4, "area": 5, "country": 6}
_DATE_PREC = {1: 1, 6: 2, 7: 3, 31: 4, 366: 5}  # By the most days that it may span.
_MOST_SOURCES = 20
_OF_THE_REGISTER = ("status", "checked_by", "parent")


class _Event(NamedTuple):
    """What both tables have."""

    id: str
    first: int
    last: int
    type: str
    place: str
    divisions: dict[str, str]
    lat: float | None
    lon: float | None
    precision: str
    killed: int | None
    sources: str
    notes: str
    details: Record


def _acled(event: _Event) -> Row:
    days = event.last - event.first + 1
    is_month = days <= 31 and all(day_text(day).endswith("-01") for day in (event.first, event.last + 1))
    # A week or a month goes by its middle. ACLED has no way to write another time.
    precision = None if not event.first else 1 if days == 1 else 2 if days <= 7 else 3 if is_month else None
    type_, sub_type = acled_types(event.type)
    return {
        "event_id_cnty": event.id,
        "event_date": day_text(event.first + min(days // 2, 14)) if precision else None,
        "time_precision": precision,
        "event_type": type_,
        "sub_event_type": sub_type,
        "admin1": event.divisions.get("region"),
        "admin2": event.divisions.get("district"),
        "location": event.place,
        "geo_precision": _GEO_PRECISION.get(event.precision),
        "source": event.sources or event.details.get("source"),
        "notes": event.notes,
        "fatalities": event.killed,
    }


def _ucdp(event: _Event) -> Row:
    days = event.last - event.first + 1
    return {
        "id": event.id,
        # It depends on who fought whom, which our types do not say.
        "type_of_violence": UCDP_TYPES.index(event.type) + 1 if event.type in UCDP_TYPES else None,
        "source_office": event.sources or event.details.get("source_office"),
        "source_headline": event.notes,
        "where_prec": _WHERE_PREC.get(event.precision),
        "where_coordinates": event.place,
        "adm_1": event.divisions.get("region"),
        "adm_2": event.divisions.get("district"),
        "date_prec": next((code for most, code in _DATE_PREC.items() if event.first and days <= most), None),
        "date_start": day_text(event.first) if event.first else None,
        "date_end": day_text(event.last) if event.first else None,
        "best": event.killed,
    }


_LAYOUTS = {"acled": (_ACLED.split(), _acled), "ucdp": (_UCDP.split(), _ucdp)}


def write_reference(path: Path, layout: str, kind: Kind, candidates: Sequence[Candidate], read: ReadArticles) -> int:
    """After their columns come ours, for each value that theirs would not give back."""
    if not (form := kind.event_form):
        raise StoryjudgeError(f"That format is for events with a date and a place, not for {kind.plural}.")
    (header, their_cells), locator, reader = _LAYOUTS[layout], Locator(), RowReader(kind)
    our_names = reference_match(kind, CandidateOptions()).columns.rename(header)
    own_columns = [OWN + field.name for field in kind.fields if field.name not in (*form.point_columns, "killed")]
    places = [whereabouts_of(kind, event) for event in candidates]
    rows = []
    for event, place, site in zip(candidates, places, locator.sites(places), strict=True):
        articles, killed = read(event.article_ids) if event.article_ids else [], event.fields.get("killed")
        known = _Event(
            id_of(kind, event),
            *possible_days(event.fields.get(form.date.name), event.details),
            type_of(form, event),
            "".join(place.names[:1]),
            locator.divisions(place, site),
            place.lat,
            place.lon,
            site.precision,
            killed if type(killed) is int else None,
            _outlets(articles),
            articles[0].headline if articles else str(event.details.get("notes") or ""),
            event.details,
        )
        row = {name: event.details[name] for name in KEPT_COLUMNS if name in header and name in event.details}
        row |= their_cells(known) | {"country": known.divisions.get("country")}
        row |= {"year": int(day_text(known.first)[:4]) if known.first else None}
        row |= {"latitude": known.lat, "longitude": known.lon}
        cells = {ours: row.get(theirs) for ours, theirs in zip(our_names, header, strict=True)}
        read_back = reader.event(cells, is_ucdp=layout == "ucdp").fields
        for field in kind.fields:
            if not is_blank(value := event.fields.get(field.name)) and value != read_back.get(field.name):
                row[OWN + field.name] = value if type(value) is int else field.show(value)
        row[f"{OWN}article_ids"] = join_entries(event.article_ids)
        row |= {f"register_{name}": event.details[name] for name in _OF_THE_REGISTER if name in event.details}
        rows.append({name: cell for name, cell in row.items() if not is_blank(cell)})
    return write_rows(path, lambda: rows, [*header, *own_columns, f"{OWN}article_ids"])


def _outlets(articles: Sequence[Article]) -> str:
    return "; ".join(list(dict.fromkeys(article.source for article in articles if article.source))[:_MOST_SOURCES])
