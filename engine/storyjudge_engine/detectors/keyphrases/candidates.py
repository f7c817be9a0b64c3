"""Every stretch of words that could be a key-phrase."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from storyjudge_engine.detectors.keyphrases.extractors import hashtags, marked
from storyjudge_engine.detectors.keyphrases.tagging.passages import Passage
from storyjudge_engine.detectors.keyphrases.tagging.phrases import Key, Use, is_news_talk, plain, singular
from storyjudge_engine.detectors.keyphrases.tagging.reader import TaggedArticle
from storyjudge_engine.detectors.keyphrases.tagging.vocabulary import vocabulary
from storyjudge_engine.learning.arrays import Bools, Ints

LONGEST = 5  # Words.

_RUN = re.compile(r"[NPJGD]*[NP]")


class Candidates(NamedTuple):
    """The arrays have a row for each use. Positions count through the title and on into the text."""

    phrases: dict[Key, list[Use]]
    phrase: Ints
    first: Ints
    stop: Ints
    opens: Bools  # No word before it belongs to the same run of nouns,
    closes: Bools  # and none after it.


def find_candidates(tagged: TaggedArticle) -> Candidates:
    phrases: dict[Key, list[Use]] = {}
    numbers: dict[Key, int] = {}
    rows = []
    for passage, offset in ((tagged.title, 0), (tagged.text, len(tagged.title.words))):
        for key, use, opens, closes in _stretches(passage):
            phrases.setdefault(key, []).append(use)
            rows.append((numbers.setdefault(key, len(numbers)), offset + use.first, offset + use.stop, opens, closes))
    phrase, first, stop, opening, closing = np.array(rows, int).reshape(-1, 5).T
    return Candidates(phrases, phrase, first, stop, opening > 0, closing > 0)


def _stretches(passage: Passage) -> Iterator[tuple[Key, Use, bool, bool]]:
    lists, tags = vocabulary(), _usable_tags(passage)
    weak = lists.vague | lists.news_words
    longest = LONGEST if passage.is_tagged else 3  # Without a tagger, runs hold verbs.
    for run in _RUN.finditer(tags):
        start, end = run.span()
        while start < end - 1 and (tags[start] in "DG" or plain(passage.words[start]) in lists.vague):
            start += 1
        words = passage.words[run.start() : end]
        stems = tuple(map(singular, words))
        for last in range(len(words)):
            if run[0][last] not in "NP":
                continue
            for first in range(max(0, last + 1 - longest), last + 1):
                some = words[first : last + 1]
                if not all(plain(word) in weak for word in some) and not is_news_talk(some):
                    use = Use(passage, run.start() + first, run.start() + last + 1)
                    yield stems[first : last + 1], use, use.first <= start, use.stop == end
    for use in (*hashtags(passage), *(marked(passage) if passage.field == "title" else ())):
        is_new = use.is_hashtag or not _RUN.fullmatch(tags, use.first, use.stop)
        has_noun = use.is_hashtag or set(tags[use.first : use.stop]) & set("NP")
        if is_new and has_noun and 0 < len(use.words) <= LONGEST and not is_news_talk(use.words):
            yield use.key, use, True, True


def _usable_tags(passage: Passage) -> str:
    """Dates, courtesy titles, links and stray marks end a run."""
    lists, tags = vocabulary(), list(passage.tags)
    for at, word in enumerate(passage.words):
        if tags[at] in "NPJGD" and (not word[0].isalnum() or "/" in word or plain(word) in lists.courtesies):
            tags[at] = "O"
        elif plain(word) in lists.times:
            # "Night shifts" and "Labor Day" are no dates, but "last night police" begins with one.
            ends_a_date = passage.kinds[: at + 1].endswith("tt")
            qualifies = word.islower() and not ends_a_date and passage.tags[at + 1 : at + 2] == "N"
            tags[at] = tags[at] if qualifies or word == "Day" else "O"
    return "".join(tags)
