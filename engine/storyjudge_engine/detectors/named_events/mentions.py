"""The second pass: where each phrase is used, and in what company."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from storyjudge_engine.detectors.named_events.headlines import Headline, read_headlines
from storyjudge_engine.detectors.named_events.phrases import Phrase
from storyjudge_engine.detectors.sources.urls import tag_url
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article
from storyjudge_engine.text.dates import DAY, within_calendar

Table = NDArray[np.void]
Section = tuple[str, tuple[str, ...]]  # A URL's root and its categories.

UNDATED = -(2**31)
# What a mention's surroundings may show, as the bits of `signs`.
SIGNS = ("cased", "capital", "label", "timed", "governed", "closed", "continued", "cue", "ware", "trailing")
# `start` and `end` count tokens. `headline` is the same for copies. `day` counts from 1970.
_COLUMNS = ("phrase", "row", "start", "end", "year", "signs", "headline", "day", "source", "section")
_MENTION = np.dtype([(name, np.intc) for name in _COLUMNS])
_BITS = [1 << bit for bit in range(len(SIGNS))]
_SEPARATORS = frozenset("|-–—·»")
_QUOTES = frozenset("'\"‘“«")


@dataclass
class Corpus:
    """All that is kept of the headlines: a row of numbers for each mention, and some totals."""

    phrases: Sequence[Phrase]
    mentions: Table = field(default_factory=lambda: np.zeros(0, _MENTION))
    spellings: dict[int, Counter[tuple[str, int]]] = field(default_factory=lambda: defaultdict(Counter))  # With years.
    sections: list[Section] = field(default_factory=list)
    days: Counter[int] = field(default_factory=Counter)  # Headlines on each.
    sources: int = 0
    untitled: int = 0
    without_url: int = 0
    without_lexicon: int = 0


def has_sign(mentions: Table, sign: str) -> NDArray[np.bool_]:
    return np.asarray(mentions["signs"] & _BITS[SIGNS.index(sign)] > 0)


def find_mentions(articles: Sequence[Article], phrases: Sequence[Phrase], progress: Progress) -> Corpus:
    corpus, matcher, cells = Corpus(phrases), _Matcher(phrases), array("i")
    sources: dict[str | None, int] = {}
    sections: dict[Section, int] = {}
    for row, (article, headline) in enumerate(read_headlines(articles, "Counting mentions", progress)):
        day = UNDATED if article.time is None else int(within_calendar(article.time) // DAY)
        corpus.days[day] += 1
        corpus.without_url += not article.url
        if not headline.words:
            corpus.untitled += 1
        elif not headline.lexicon.known:
            corpus.without_lexicon += 1
        if not (matches := list(matcher.matches(headline))):
            continue
        url = tag_url(article.url)
        source = sources.setdefault(article.source or (url.site if url else None), len(sources))
        section = sections.setdefault((url.root, url.categories()) if url else ("", ()), len(sections))
        ending = _ending(headline)
        fingerprint = crc32(" ".join(headline.keys[:ending]).encode(errors="ignore")) >> 1
        sentence_case = headline.is_sentence_case()
        for number, start, end, year in matches:
            signs = _signs(headline, start, end, sentence_case, ending)
            cells.extend((number, row, start, end, year, signs, fingerprint, day, source, section))
            # Title Case and shouting show less of how a name is spelt.
            corpus.spellings[number][" ".join(headline.words[start:end]), year] += 3 if sentence_case else 1
    corpus.mentions, corpus.sections, corpus.sources = np.frombuffer(cells, _MENTION), list(sections), len(sources)
    return corpus


class _Matcher:
    def __init__(self, phrases: Sequence[Phrase]) -> None:
        self._phrases = phrases
        self._numbers = {phrase.keys: number for number, phrase in enumerate(phrases)}
        lengths = defaultdict(set)
        for phrase in phrases:
            lengths[phrase.keys[-1]].add(len(phrase.keys))
        self._lengths = {last: sorted(own, reverse=True) for last, own in lengths.items()}

    def matches(self, headline: Headline) -> Iterator[tuple[int, int, int, int]]:
        """The longest phrases, from the right: number, start, end and year. The span takes in the year."""
        keys, lengths = headline.keys, self._lengths
        free = len(keys)
        for end in range(len(keys), 0, -1):
            if keys[end - 1] not in lengths or end > free:
                continue
            for length in lengths[keys[end - 1]]:
                if length > end or (number := self._numbers.get(tuple(keys[end - length : end]))) is None:
                    continue
                phrase, start = self._phrases[number], end - length
                as_thesis = phrase.pattern == "thesis"
                if as_thesis and all(map(str.islower, headline.words[start:end])):
                    continue
                after, before = (0, 0) if as_thesis else (headline.year(end), headline.year(start - 1))
                if after or before or not phrase.needs_year:
                    first = start - 1 if before and not after else start
                    yield number, first, end + 1 if after else end, after or before
                    free = start
                    break


def _ending(headline: Headline) -> int:
    """Where a short last part begins, which may be the outlet's name."""
    words = headline.words
    if _SEPARATORS.isdisjoint(words):
        return len(words)
    return next(
        (at for at in range(len(words) - 2, max(2, len(words) - 7), -1) if words[at] in _SEPARATORS), len(words)
    )


def _signs(headline: Headline, start: int, end: int, sentence_case: bool, ending: int) -> int:
    words, keys, lexicon = headline
    before = start - 2 if start > 1 and keys[start - 1] in lexicon.articles else start - 1
    governor = keys[before] if before >= 0 else ""
    following = words[end] if end < len(words) else ""
    last = words[end - 2 if end - start > 1 and words[end - 1][0].isdigit() else end - 1]
    others = keys[:start] + keys[end:]
    shown = (
        sentence_case,
        sentence_case and not last.islower(),
        headline.opens_clause(start) and (following in (":", "|") or (start > 0 and words[start - 1] in _QUOTES)),
        governor in lexicon.timing or (before > 0 and governor in lexicon.links and keys[before - 1] in lexicon.timing),
        governor in lexicon.prepositions or before < start - 1,
        headline.is_break(end),
        sentence_case and following[:1].isalnum() and not following.islower(),
        not lexicon.cues.isdisjoint(others),
        not lexicon.wares.isdisjoint(others),
        start == ending + 1 and end == len(words),
    )
    return sum(compress(_BITS, shown))
