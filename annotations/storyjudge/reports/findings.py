"""What a run found, in brief, for the report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from storyjudge.judging.describing import Describer
from storyjudge.kinds import Kind
from storyjudge.model.choice_fields import Choice, YesNo
from storyjudge.model.fields import Field, Phrases
from storyjudge.model.results import Row, Table
from storyjudge.reports.briefing.events import Entry, EventLister, marker_of
from storyjudge.reports.briefing.static_map import StaticMap, static_maps
from storyjudge.reports.briefing.stories import Story, story_of
from storyjudge.reports.exploring import Explorer
from storyjudge.store.articles import ArticleStore
from storyjudge.store.collections import Collection
from storyjudge_engine.places.gazetteer import shipped_gazetteer
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Candidate

_LISTED, _COMMONEST = 12, 8
_REGISTER_DETAILS = ("id", "status", "checked_by", "set_by", "parent")  # A file's columns may have these names.


@dataclass
class Findings:
    run: str
    summary: str
    maps: Sequence[StaticMap] = ()
    events: Sequence[Entry] = ()
    stories: Sequence[Story] = ()
    table: Table | None = None
    commonest: list[Table] = field(default_factory=list)


def findings_of(
    articles: ArticleStore, run: Collection, candidates: Sequence[Candidate], progress: Progress
) -> Findings:
    kind, explorer = run.kind, Explorer(articles, run.kind, run.provenance.findings)
    found = Findings(
        run.name, f"{kind.count_of(candidates)}, from {run.provenance.origin}. {explorer.summary(candidates)}"
    )
    if not candidates:
        return found
    first = [_as_found(one) for one in kind.in_order(candidates)[:_LISTED]]
    if kind.has_places:
        shipped_gazetteer(progress)  # Its first use on a machine takes a while.
    if kind.has_register:
        listed = EventLister(articles, kind, None).listed(map(_as_found, candidates), _LISTED, 0)
        found.events, found.maps = listed.main, static_maps(listed.markers)
    elif kind.has_members:
        known = filter(None, (articles.get(story.article_ids) for story in first))
        found.stories = [story_of(Describer(articles), members) for members in known]
    else:
        title = f"The first {len(first)}" if len(first) < len(candidates) else kind.plural.capitalize()
        found.table = replace(explorer.table(first), title=title)
        at_points = {place: one for one in candidates if (place := kind.named_place(one))}
        found.maps = static_maps([marker for one in at_points.values() if (marker := marker_of(kind, _as_found(one)))])
    found.commonest = list(_commonest(kind, candidates))
    return found


def _as_found(candidate: Candidate) -> Candidate:
    details = {name: value for name, value in candidate.details.items() if name not in _REGISTER_DETAILS}
    return replace(candidate, details=details)


def _commonest(kind: Kind, candidates: Sequence[Candidate]) -> Iterator[Table]:
    """For each field of labels or words whose values recur."""
    for one in kind.fields:
        has_words = type(one) in (Field, Phrases) and one.name in (*kind.columns, *kind.titled_by)
        if has_words or isinstance(one, Choice | YesNo):
            values = (found.fields.get(one.name) for found in candidates)
            texts = (value or () if one.is_list else [one.show(value)] for value in values)
            counts = Counter(text for listed in texts for text in listed if text)
            rows = [Row(pair) for pair in counts.most_common(_COMMONEST)]
            if counts and max(counts.values()) > 2:
                note = f"The commonest of {len(counts):,}." if len(counts) > len(rows) else ""
                yield Table(one.name, "", [one.label, "Times"], rows, note)
