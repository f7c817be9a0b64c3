"""Finds bursts: a graph of terms for each window, and its most cohesive subgraphs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.bursts.graphs import Subgraph, supporting
from storyjudge_engine.detectors.bursts.published import Published
from storyjudge_engine.detectors.bursts.settings import BurstSettings
from storyjudge_engine.detectors.bursts.surprise import Surprise
from storyjudge_engine.detectors.bursts.timeline import Timeline
from storyjudge_engine.detectors.bursts.vocabulary import Vocabulary, cleaned, read_vocabulary
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import paced
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.wording import spans_of
from storyjudge_engine.text.words import lower

_QUOTED_ARTICLES = 3


class Burst(NamedTuple):
    start: int
    subgraph: Subgraph
    rows: list[int]  # Its supporting articles.
    score: float


def detect(articles: Sequence[Article], settings: BurstSettings, context: Context) -> list[Candidate]:
    if not articles:
        return []
    progress = context.progress
    progress("Reading articles")
    timeline = Timeline(articles, settings.hours)
    starts = timeline.window_starts(settings)
    inputs = (len(timeline.articles), settings.terms, settings.recogniser, settings.text_characters)
    vocabulary = context.memoize("burst terms", inputs, lambda: read_vocabulary(timeline.articles, settings, context))
    uses = cleaned(vocabulary.uses, timeline.sources, settings)
    by_surprise = settings.method == "surprise"
    method = (
        Surprise(uses, vocabulary.wordings, timeline, settings) if by_surprise else Published(uses, timeline, settings)
    )
    lacking = {start for start in starts if not method.has_history(start)}
    notes = [*timeline.notes, *_history_notes(lacking, len(starts), timeline, settings)]

    bursts = []
    for done, start in enumerate(starts):
        tick = partial(progress, "Searching graphs", done, len(starts))
        tick()
        rows = timeline.rows(start, settings.window)
        for found in islice(method.subgraphs(start, tick), 0 if start in lacking else settings.stories):
            support = (rows.start + supporting(uses[rows], found.terms)).tolist()
            bursts.append(Burst(start, found, support, method.score(found, len(support))))
    bursts.sort(key=lambda burst: -burst.score)
    if by_surprise:
        bursts = list(_distinct(bursts))
    if not bursts:
        notes.append(f"No {settings.terms} burst out together. Try a longer interval or window, or more articles.")
    context.findings["notes"] = notes
    return [_candidate(burst, vocabulary, timeline, settings) for burst in paced(bursts, "Listing bursts", progress)]


def _history_notes(lacking: set[int], windows: int, timeline: Timeline, settings: BurstSettings) -> list[str]:
    if not lacking:
        return []
    step = settings.reference_days
    need = f"from {step}, {2 * step} or {3 * step} days before" if settings.method == "buzz" else "from another time"
    count = sum(map(timeline.size, lacking))
    sentence = f"{count:,} of {len(timeline.articles):,} articles lack a history: there are no articles {need}"
    if len(lacking) == windows:
        raise StoryjudgeError(f"{sentence}. Add earlier articles, or set method=rg-ed, which needs no history.")
    return [f"{sentence}, so no window starts with them."]


def _distinct(bursts: list[Burst]) -> Iterator[Burst]:
    """Windows overlap, so leave out a burst whose articles mostly support better ones."""
    taken: set[int] = set()
    for burst in bursts:
        if 2 * len(taken.intersection(burst.rows)) <= len(burst.rows):
            taken.update(burst.rows)
            yield burst


def _candidate(burst: Burst, vocabulary: Vocabulary, timeline: Timeline, settings: BurstSettings) -> Candidate:
    terms, edges, _ = burst.subgraph
    spelt = {row: vocabulary.spellings(row, terms) for row in burst.rows}
    # A term counts double in the title, since the text of a feed may only list related headlines.
    ranked = sorted(
        spelt, key=lambda row: -sum(1 + (one in timeline.articles[row].title) for one in spelt[row].values())
    )
    names = _commonest(spelt.values())
    if len(names) < len(terms):  # A term that only weaker articles of the window have.
        rows = timeline.rows(burst.start, settings.window)
        names = _commonest(vocabulary.spellings(row, terms) for row in range(rows.start, rows.stop)) | names
    start, end = timeline.dates(burst.start, settings.window)
    links = [
        [*sorted((names[first], names[second]), key=lower), round(weight, 3)]
        for first, second, weight in zip(*(column.tolist() for column in edges), strict=True)
    ]
    evidence = [
        span
        for row in ranked[:_QUOTED_ARTICLES]
        for span in spans_of(spelt[row].values(), timeline.articles[row], settings.text_characters)
    ]
    return Candidate(
        tuple(timeline.articles[row].id for row in ranked),
        {"terms": sorted(set(names.values()), key=lambda name: (lower(name), name)), "start": start, "end": end},
        round(burst.score, 3),
        {"edges": sorted(links, key=lambda link: (-link[2], link)), "evidence": evidence},
    )


def _commonest(spellings: Iterable[dict[int, str]]) -> dict[int, str]:
    """Each term's commonest spelling. Of equally common ones, lower case wins."""
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for article in spellings:
        for term, spelling in article.items():
            counts[term][spelling] += 1
    return {term: max(uses, key=lambda spelling: (uses[spelling], spelling)) for term, uses in counts.items()}
