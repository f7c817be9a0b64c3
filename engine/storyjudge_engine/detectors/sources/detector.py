"""Ranks the sources of each category by freshness, traffic and social figures."""

from collections.abc import Mapping, Sequence
from heapq import nlargest
from math import inf

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.sources.figures import read_figures, source_key
from storyjudge_engine.detectors.sources.network import CategoryGraph
from storyjudge_engine.detectors.sources.scales import out_of_ten, standings, weekly_articles
from storyjudge_engine.detectors.sources.sections import Sections, read_sections
from storyjudge_engine.detectors.sources.settings import SourceSettings
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import paced
from storyjudge_engine.records import Article, Candidate

_EXAMPLES = 5

Standings = Mapping[str, Mapping[str, float]]


def detect(articles: Sequence[Article], settings: SourceSettings, context: Context) -> list[Candidate]:
    as_thesis = settings.method == "thesis"
    table = standings(read_figures(settings.figures), as_thesis) if settings.figures else {}
    if not articles:
        return []
    sections = context.memoize("sections", as_thesis, lambda: read_sections(articles, as_thesis, context.progress))
    notes = _check(sections, len(articles), bool(table))
    network = CategoryGraph(sections, settings.min_articles, context.progress)
    if not network.largest:
        raise StoryjudgeError(
            f"No source has {settings.min_articles} or more URLs that name one category, "
            "as example.org/sports/a-story does."
        )
    known = _match(table, sections)
    if table and (absent := len(sections.sites) - len(known)):
        notes.append(
            f"{settings.figures} has no figures for {absent:,} of {len(sections.sites):,} sources. "
            "They are ranked by freshness alone."
        )
    chosen = [network.find(settings.query)] if settings.query.strip() else network.largest[: settings.categories]
    found = []
    for category in paced(chosen, "Ranking sources", context.progress, every=1):
        found += _rank(category, network, known, settings)
    context.findings.update(network=network.edges(chosen), notes=notes)
    return found


def _check(sections: Sections, total: int, has_figures: bool) -> list[str]:
    no_url = f"{sections.without_url:,} of {total:,} articles have no URL"
    no_date = f"{sections.without_date:,} of {total:,} articles have no date"
    if sections.without_url == total:
        raise StoryjudgeError(f"Ranking sources needs URLs, and {no_url}.")
    if sections.without_date == total and not has_figures:
        raise StoryjudgeError(f"Ranking sources needs dates or a file of figures, and {no_date}.")
    notes = [f"{no_url}, and were left out."] if sections.without_url else []
    return notes + ([f"{no_date}, and do not count towards freshness."] if sections.without_date else [])


def _match(table: Standings, sections: Sections) -> Standings:
    """The table may give a source by its name or by its site."""
    known = {}
    for source, sites in sections.sites.items():
        if parts := table.get(source_key(source)) or table.get(sites.most_common(1)[0][0]):
            known[source] = parts
    return known


def _rank(category: str, network: CategoryGraph, known: Standings, settings: SourceSettings) -> list[Candidate]:
    weights = {
        "Freshness": settings.freshness_weight,
        "Traffic": settings.traffic_weight,
        "Social media": settings.social_weight,
    }
    by_source, related = network.items[category], network.related(category)
    weekly = weekly_articles(by_source, settings.weeks)
    freshness = out_of_ten(weekly, settings.method == "thesis")
    ranked = []
    for source, items in by_source.items():
        parts = {**({"Freshness": freshness[source]} if source in freshness else {}), **known.get(source, {})}
        total_weight = sum(weights[name] for name in parts) or 1
        score = sum(weights[name] * value for name, value in parts.items()) / total_weight
        recent = nlargest(_EXAMPLES, items, key=lambda item: -inf if item.time is None else item.time)
        counts = {"Articles a week": weekly[source]} if source in weekly else {}
        figures = {name: round(value, 2) for name, value in {**parts, **counts, "Articles": len(items)}.items()}
        fields, details = {"query": category, "source": source}, {"figures": figures, "related": related}
        ranked.append(Candidate(tuple(item.id for item in recent), fields, round(score, 3), details))
    ranked.sort(key=lambda one: (-(one.score or 0), -one.details["figures"]["Articles"], one.fields["source"]))
    return ranked[: settings.top]
