"""Labels each article of a timeframe as part of its dominant story or not."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.dominant.learned import learned_relscores
from storyjudge_engine.detectors.dominant.peaks import coverage_peaks
from storyjudge_engine.detectors.dominant.published import published_relscores
from storyjudge_engine.detectors.dominant.settings import DominantSettings
from storyjudge_engine.detectors.dominant.trends import Trends, keyword_trends, place_trends
from storyjudge_engine.detectors.dominant.vectors import TEXT_CHARACTERS, make_vectors
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.learning.network import shipped_network
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.dates import written_day
from storyjudge_engine.text.windows import in_time_order
from storyjudge_engine.text.wording import Opening, read_openings, spans_of

_LISTED = 15  # Places, and keywords.
_QUOTED = 5
_DOMINANT = 0.1  # Below this share, the largest story is one among many.


class Scored(NamedTuple):
    """All that does not depend on the threshold."""

    articles: list[tuple[str, float, dict[str, Any]]]  # Id, relscore and details, highest relscore first.
    findings: dict[str, Any]
    notes: list[str]


def detect(articles: Sequence[Article], settings: DominantSettings, context: Context) -> list[Candidate]:
    context.findings.update(places=[], keywords=[], predicted_share=0.0, timeframe=None, notes=[])
    if not articles:
        return []
    context.progress("Reading articles")
    inputs = (settings.timeframe, settings.method, settings.trending)
    scored = context.memoize("relscores", inputs, lambda: _score(articles, settings, context))
    share = sum(score > settings.threshold for _, score, _ in scored.articles) / len(scored.articles)
    weak = ["No story holds a tenth of these articles at this threshold. A shorter timeframe may have one that does."]
    notes = scored.notes + (weak if share < _DOMINANT else [])
    context.findings.update(scored.findings, predicted_share=round(share, 4), notes=notes)
    return [
        Candidate((id_,), {"item": id_, "label": "1" if score > settings.threshold else "0"}, score, details)
        for id_, score, details in paced(scored.articles, "Labelling articles", context.progress)
    ]


def _score(given: Sequence[Article], settings: DominantSettings, context: Context) -> Scored:
    progress, learned = context.progress, settings.method == "learned"
    articles, notes = in_time_order(given), list[str]()
    if settings.timeframe == "peak":
        articles, notes = _at_peak(articles)

    def read() -> tuple[list[Opening], Trends, Trends]:
        openings = read_openings(articles, TEXT_CHARACTERS, progress)
        return (
            openings,
            keyword_trends(openings, progress),
            place_trends(articles, openings, progress, countries=learned),
        )

    openings, keywords, places = context.memoize("trends", (settings.timeframe, learned), read)
    if learned:
        relscores = learned_relscores(make_vectors(articles, openings, progress), shipped_network("dominant"), progress)
    else:
        relscores = published_relscores(keywords, places, settings.trending)
    details = _details(articles, (keywords, places), progress)
    rows = zip((article.id for article in articles), relscores.astype(float).round(4).tolist(), details, strict=True)
    days = [day for article in articles if (day := written_day(article))]
    findings = {
        "places": _listed(places),
        "keywords": _listed(keywords),
        "timeframe": [min(days), max(days)] if days else None,
    }
    return Scored(sorted(rows, key=lambda row: -row[1]), findings, notes)


def _at_peak(articles: list[Article]) -> tuple[list[Article], list[str]]:
    days = [written_day(article) for article in articles]
    lack = f"{days.count(''):,} of {len(days):,} articles lack a publication date"
    if not any(days):
        raise StoryjudgeError(f"{lack}, which timeframe=peak needs. Set timeframe=all.")
    [(first, last)] = coverage_peaks(Counter(filter(None, days)), 1)
    inside = [article for article, day in zip(articles, days, strict=True) if first <= day <= last]
    return inside, [] if all(days) else [f"{lack}, and were left out."]


def _listed(trends: Trends) -> list[list[Any]]:
    return [[trend.name, trend.articles] for trend in trends.ranked[:_LISTED]]


def _details(articles: Sequence[Article], kinds: Sequence[Trends], progress: Progress) -> list[dict[str, Any]]:
    """The evidence is each top keyword and place that an article names, in the longest form that it has."""
    details = []
    for row, article in enumerate(paced(articles, "Marking evidence", progress)):
        named = (trends.ranked[rank] for trends in kinds for rank in range(_QUOTED) if rank in trends.mentions[row])
        spans = [span for trend in named for span in spans_of(trend.forms, article, TEXT_CHARACTERS)[:1]]
        details.append({"evidence": [span for at, span in enumerate(spans) if span not in spans[:at]]})
    return details
