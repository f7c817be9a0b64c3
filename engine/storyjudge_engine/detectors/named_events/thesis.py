"""The thesis's filter and refine steps, for comparison."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from storyjudge_engine.detectors.named_events.headlines import Headline, read_headlines
from storyjudge_engine.detectors.named_events.lexicon import THESIS_SEEDS
from storyjudge_engine.detectors.named_events.phrases import Keys, Phrase, Uses, make_room
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article

_QUOTES = frozenset("'\"‘’“”«»")


def find_thesis_phrases(articles: Sequence[Article], progress: Progress) -> list[Phrase]:
    table: dict[Keys, Uses] = {}
    for article, headline in read_headlines(articles, "Finding phrases", progress):
        if article.title.isupper():
            continue
        for key_phrase in _key_phrases(headline):
            for splits, run in groupby(key_phrase, partial(_splits, headline)):
                if not splits and _names_event(headline, part := list(run)):
                    keys = tuple(headline.keys[at] for at in part)
                    table.setdefault(keys, Uses("thesis", headline.lexicon)).count += 1
        make_room(table)
    return [Phrase(keys, uses.pattern, uses.lexicon) for keys, uses in table.items()]


def _key_phrases(headline: Headline) -> Iterator[Sequence[int]]:
    words = headline.words
    if words.count(":") == 1:
        colon = words.index(":")
        yield min(range(colon), range(colon + 1, len(words)), key=len)
    elif ":" not in words:
        runs = groupby(range(len(words)), lambda at: words[at][0].isupper() or words[at][0].isdigit())
        yield from (list(run) for in_capitals, run in runs if in_capitals)
    quotes = [at for at, word in enumerate(words) if word in _QUOTES]
    yield from (range(start + 1, end) for start, end in zip(quotes[::2], quotes[1::2], strict=False))


def _splits(headline: Headline, at: int) -> bool:
    return headline.keys[at] in headline.lexicon.prepositions or not headline.keys[at][0].isalnum()


def _names_event(headline: Headline, part: list[int]) -> bool:
    lexicon, keys = headline.lexicon, [headline.keys[at] for at in part]
    if len(keys) < 2 or all(key.isdigit() or key in lexicon.dates or key in lexicon.breaks for key in keys):
        return False
    if keys[-1] == "day":
        return keys[-2] not in lexicon.breaks
    numbered = headline.year(part[0]) or headline.year(part[-1]) or (keys[-1].isdigit() and len(keys[-1]) <= 2)
    return bool(numbered) or keys[-1] in lexicon.heads or keys[-1] in THESIS_SEEDS
