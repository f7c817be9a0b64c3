"""Ranks the sources of each category by freshness, traffic and social figures."""

from collections.abc import Mapping, Sequence
from heapq import nlargest
from math import inf

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.sources.classifying import SUBJECTS, found_by_words
from storyjudge_engine.detectors.sources.figures import read_figures, source_key
from storyjudge_engine.detectors.sources.headlines import Headlines
from storyjudge_engine.detectors.sources.network import CategoryGraph
from storyjudge_engine.detectors.sources.scales import out_of_ten, standings, weekly_articles
from storyjudge_engine.detectors.sources.sections import Item, Sections, read_sections
from storyjudge_engine.detectors.sources.settings import SourceSettings
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.words import words

_EXAMPLES = 5

Standings = Mapping[str, Mapping[str, float]]


def detect(articles: Sequence[Article], settings: SourceSettings, context: Context) -> list[Candidate]:
    as_thesis = settings.method == "thesis"
    table = standings(read_figures(settings.figures), as_thesis) if settings.figures else {}
    if not articles:
        return []
    sections = context.memoize("sections", as_thesis, lambda: read_sections(articles, as_thesis, context.progress))
    notes = _check(sections, len(articles), bool(table), as_thesis)
    network = CategoryGraph(sections, settings.min_articles, context.progress)
    query = settings.query.strip()
    sought, headlines = max(words(query), key=len, default=""), None
    if not as_thesis:
        headlines = context.memoize("headlines", sought, lambda: Headlines(sections, sought, context.progress))
    known = _match(table, sections)
    if table and (absent := len(sections.sites) - len(known)):
        notes.append(
            f"{settings.figures} has no figures for {absent:,} of {len(sections.sites):,} sources. "
            "They are ranked by freshness alone."
        )
    possible = network.readings(query) if query else [*network.largest, *SUBJECTS]
    chosen: list[str] = []
    found = []
    wanted = 1 if query else settings.categories
    for category in dict.fromkeys(possible):
        context.progress("Ranking sources", len(chosen), wanted)
        by_words = found_by_words(category, headlines) if headlines else {}
        if ranked := _rank(category, network, by_words, known, settings):
            chosen.append(category)
            found += ranked
        if len(chosen) == wanted:
            break
    if not found:
        raise StoryjudgeError(_why_nothing(query, network, settings.min_articles))
    context.findings.update(network=network.edges(chosen), notes=notes)
    return found


def _check(sections: Sections, total: int, has_figures: bool, as_thesis: bool) -> list[str]:
    left_out = sections.without_source + (sections.without_url if as_thesis else 0)
    unplaced = f"{left_out:,} of {total:,} articles have no URL{'' if as_thesis else ' or source'}"
    no_date = f"{sections.without_date:,} of {total:,} articles have no date"
    if left_out == total:
        raise StoryjudgeError(f"Sources cannot be ranked, as {unplaced}.")
    if sections.without_date == total and not has_figures:
        raise StoryjudgeError(f"Ranking sources needs dates or a file of figures, and {no_date}.")
    notes = [f"{unplaced}, and were left out."] if left_out else []
    return notes + ([f"{no_date}, and do not count towards freshness."] if sections.without_date else [])


def _why_nothing(query: str, network: CategoryGraph, least: int) -> str:
    if not query:
        return f"No source has {least} or more articles in one category. Give a word of the headlines as the query."
    hints = f" Try: {', '.join(network.hints(query))}." if network.largest else ""
    return f"No source has {least} or more articles that match {query!r}.{hints}"


def _match(table: Standings, sections: Sections) -> Standings:
    """The table may give a source by its name or by its site."""
    known = {}
    for source, sites in sections.sites.items():
        if parts := table.get(source_key(source)) or table.get(sites.most_common(1)[0][0]):
            known[source] = parts
    return known


def _rank(
    category: str,
    network: CategoryGraph,
    by_words: Mapping[str, list[Item]],
    known: Standings,
    settings: SourceSettings,
) -> list[Candidate]:
    weights = {
        "Freshness": settings.freshness_weight,
        "Traffic": settings.traffic_weight,
        "Social media": settings.social_weight,
    }
    by_url, related = network.items.get(category, {}), network.related(category)
    pooled = {source: [*by_url.get(source, []), *by_words.get(source, [])] for source in {**by_url, **by_words}}
    by_source = {source: items for source, items in pooled.items() if len(items) >= settings.min_articles}
    weekly = weekly_articles(by_source, settings.weeks)
    freshness = out_of_ten(weekly, settings.method == "thesis")
    ranked = []
    for source, items in by_source.items():
        parts = {**({"Freshness": freshness[source]} if source in freshness else {}), **known.get(source, {})}
        total_weight = sum(weights[name] for name in parts) or 1
        score = sum(weights[name] * value for name, value in parts.items()) / total_weight
        recent = nlargest(_EXAMPLES, items, key=lambda item: -inf if item.time is None else item.time)
        counts = {"Articles a week": weekly[source]} if source in weekly else {}
        counts["Articles"] = sum(item.weight for item in items)
        if source in by_words:
            counts["Found by their words"] = sum(item.weight for item in by_words[source])
        figures = {name: round(value, 2) for name, value in (parts | counts).items()}
        fields, details = {"query": category, "source": source}, {"figures": figures, "related": related}
        ranked.append(Candidate(tuple(item.id for item in recent), fields, round(score, 3), details))
    ranked.sort(key=lambda one: (-(one.score or 0), -one.details["figures"]["Articles"], one.fields["source"]))
    return ranked[: settings.top]
