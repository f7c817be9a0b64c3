"""The first pass: which phrases may be whole names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from storyjudge_engine.detectors.named_events.headlines import read_headlines
from storyjudge_engine.detectors.named_events.lexicon import Lexicon
from storyjudge_engine.detectors.named_events.patterns import shaped_spans
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article

Keys = tuple[str, ...]

_ROOM = 600_000  # Entries in a table. Beyond it the rarest are forgotten, so that memory has a limit.
_DATED_SHARE = 0.12


class Phrase(NamedTuple):
    keys: Keys  # Without its year.
    pattern: str
    lexicon: Lexicon
    needs_year: bool = False  # Without one it names something else, as Qatar does.
    rarity: float = 1.0  # Its uses as a share of those of its rarest word.


@dataclass(slots=True)
class Uses:
    pattern: str
    lexicon: Lexicon
    count: int = 0
    opened: int = 0  # Nothing before it could be part of the name.
    capital: int = 0  # Its first word had a capital that position does not explain.


def make_room(table: dict[Keys, Uses]) -> None:
    floor = 0
    while len(table) > (_ROOM // 2 if floor else _ROOM):
        floor += 1
        for keys in [keys for keys, uses in table.items() if uses.count <= floor]:
            del table[keys]


def find_phrases(articles: Sequence[Article], fewest: int, progress: Progress) -> list[Phrase]:
    table: dict[Keys, Uses] = {}
    vocabulary: Counter[str] = Counter()
    seen: set[int] = set()
    for _, headline in read_headlines(articles, "Finding phrases", progress):
        words, keys, lexicon = headline
        if (fingerprint := hash(tuple(keys))) in seen:
            continue
        seen.add(fingerprint)
        vocabulary.update(keys)
        if len(seen) > _ROOM:
            seen.clear()
            if len(vocabulary) > _ROOM:
                vocabulary = Counter({key: count for key, count in vocabulary.items() if count > 2})
        if not (spans := list(shaped_spans(headline))):
            continue
        sentence_case = headline.is_sentence_case()
        for start, end, pattern in spans:
            if (uses := table.get(phrase := tuple(keys[start:end]))) is None:
                uses = table[phrase] = Uses(pattern, lexicon)
            uses.count += 1
            uses.opened += headline.is_break(start - 1) or not words[start - 1][0].isupper()
            uses.capital += sentence_case and not headline.opens_clause(start) and not words[start].islower()
        make_room(table)
    return _whole_names(table, vocabulary, fewest, progress)


def _whole_names(table: dict[Keys, Uses], vocabulary: Counter[str], fewest: int, progress: Progress) -> list[Phrase]:
    """Longest first, so that Seas Summit is no name if it only ever ends Cold Seas Summit."""
    claimed: Counter[Keys] = Counter()
    phrases = []
    repeated = sorted((keys for keys, uses in table.items() if uses.count >= fewest), key=len, reverse=True)
    for keys in paced(repeated, "Choosing names", progress, every=2000):
        uses = table[keys]
        if uses.count - claimed[keys] >= fewest and _starts_well(keys, uses, table.get(keys[1:])):
            rarity = uses.count / max(uses.count, min(vocabulary[key] for key in keys))
            needs_year = uses.pattern == "year" and rarity < _DATED_SHARE
            phrases.append(Phrase(keys, uses.pattern, uses.lexicon, needs_year, rarity))
            claimed[keys] = uses.count
        claimed[keys[1:]] += claimed[keys]
    return phrases


def _starts_well(keys: Keys, uses: Uses, shorter: Uses | None) -> bool:
    if uses.pattern in ("feast", "storm", "linked") or uses.capital >= 0.25 * uses.count:
        return True
    if uses.lexicon.commonness(keys[0]) < 0.5:
        return True
    # An everyday word whose capital proves nothing belongs to the name only if the rest seldom goes without it.
    return uses.opened >= 0.5 * uses.count and (shorter is None or len(keys) == 2 or uses.count >= 0.6 * shorter.count)
