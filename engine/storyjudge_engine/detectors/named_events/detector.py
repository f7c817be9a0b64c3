"""Finds named events in three passes over the headlines: phrases, mentions and examples."""

from collections.abc import Sequence
from dataclasses import replace
from math import log1p
from typing import Any, NamedTuple

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.named_events.categories import categorise
from storyjudge_engine.detectors.named_events.evidence import Evidence
from storyjudge_engine.detectors.named_events.examples import example_spans
from storyjudge_engine.detectors.named_events.mentions import UNDATED, Corpus, find_mentions
from storyjudge_engine.detectors.named_events.names import Name, gather_names, spellings
from storyjudge_engine.detectors.named_events.phrases import find_phrases
from storyjudge_engine.detectors.named_events.settings import NamedEventSettings
from storyjudge_engine.detectors.named_events.thesis import find_thesis_phrases
from storyjudge_engine.detectors.named_events.timing import Calendar
from storyjudge_engine.detectors.named_events.variants import editions, join_variants
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article, Candidate

_ALIASES = 12


class Survey(NamedTuple):
    corpus: Corpus
    calendar: Calendar
    names: list[Name]


def detect(articles: Sequence[Article], settings: NamedEventSettings, context: Context) -> list[Candidate]:
    as_thesis, fewest, progress = settings.method == "thesis", min(settings.min_support, 2), context.progress
    found = context.memoize("survey", (as_thesis, fewest), lambda: survey(articles, as_thesis, fewest, progress))
    events = found.names
    if not as_thesis:
        names = context.memoize("confidences", fewest, lambda: _with_confidence(found, progress))
        accepted = [name for name in names if name.confidence >= settings.confidence]
        rejected = [name for name in names if name.confidence < settings.confidence]
        events = []
        joined = join_variants(accepted, rejected, found.calendar, progress)
        for event in paced(joined, "Parting editions", progress, every=1):
            events += editions(event, found.calendar)
    events = [event for event in events if len(event.mentions) >= settings.min_support]
    events = sorted(events, key=_score, reverse=True)[: settings.top]
    examples = example_spans(articles, events, progress)
    described = zip(paced(events, "Describing events", progress, every=1), examples, strict=True)
    context.findings["notes"] = _notes(found.corpus, len(articles))
    return [_describe(event, spans, found, as_thesis) for event, spans in described]


def survey(articles: Sequence[Article], as_thesis: bool, fewest: int, progress: Progress) -> Survey:
    """Every possible name, with its mentions."""
    phrases = find_thesis_phrases(articles, progress) if as_thesis else find_phrases(articles, fewest, progress)
    corpus = find_mentions(articles, phrases, progress)
    return Survey(corpus, Calendar(corpus.days), gather_names(corpus, as_thesis, progress))


def _with_confidence(found: Survey, progress: Progress) -> list[Name]:
    evidence, names = Evidence(found.names, found.corpus, found.calendar), found.names
    return [replace(name, confidence=evidence.confidence(name)) for name in paced(names, "Weighing evidence", progress)]


def _score(event: Name) -> float:
    """A sure name comes before a doubtful one that has many more headlines."""
    return event.confidence**3 * log1p(len(event.mentions))


def _describe(event: Name, spans: list[dict[str, Any]], found: Survey, as_thesis: bool) -> Candidate:
    name, *aliases = spellings(event, found.corpus)
    category, words = categorise(event, found.corpus.sections, as_thesis)
    timing = found.calendar.timing(event.mentions["day"], as_thesis, event.nature())
    return Candidate(
        tuple(span["article_id"] for span in spans),
        {
            "name": name,
            "aliases": aliases[:_ALIASES],
            "category": category,
            "type": timing.type,
            "durations": timing.durations,
        },
        round(_score(event), 4),
        {
            "support": len(event.mentions),
            **({} if as_thesis else {"confidence": round(event.confidence, 3)}),
            "months": timing.months,
            "category_words": words,
            "evidence": spans,
        },
    )


def _notes(corpus: Corpus, total: int) -> list[str]:
    gaps = {
        "have no headline, and were left out": corpus.untitled,
        "have no date, which popular months and types need": corpus.days[UNDATED],
        "have no URL, which most categories need": corpus.without_url,
        "are in a language with no list of event words, so only numbered names were sought": corpus.without_lexicon,
    }
    return [f"{count:,} of {total:,} articles {gap}." for gap, count in gaps.items() if count]
