"""The places and keywords that trend in a timeframe."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from storyjudge_engine.detectors.dominant.superstrings import MATCHING, Phrase, superstrings
from storyjudge_engine.places.gazetteer import shipped_gazetteer
from storyjudge_engine.places.resolving import resolve_in_batches
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.wording import Opening, clauses, is_content
from storyjudge_engine.text.words import cased_words, lower

_LONGEST_KEYWORD = 4  # Words.
_KEYWORD_SHARE = 0.6  # Every use of a phrase is also one of its words, so this means most of them.
_PLACE_SHARE = 0.2
_PLACE_CONFIDENCE = 0.5
_COUNTING = "Counting trends"


class Trend(NamedTuple):
    name: str
    articles: int
    uses: int
    forms: tuple[str, ...]  # The name and the shorter ones that count towards it, longest first.


class Trends(NamedTuple):
    ranked: list[Trend]  # Those in most articles first.
    mentions: list[list[int]]  # For each article, the trend that each of its keywords or places counts towards.


def keyword_trends(openings: Sequence[Opening], progress: Progress) -> Trends:
    """The keywords are the words that carry meaning. Their superstrings are the phrases that recur."""
    keywords: list[list[str]] = []
    phrases: Counter[str] = Counter()
    for title, text, lang in paced(openings, "Finding keywords", progress):
        keywords.append([])
        for clause in clauses(f"{title}\n{text}"):
            content = [at for at, word in enumerate(clause) if is_content(lower(word), lang)]
            keywords[-1] += [clause[at] for at in content]
            phrases.update(
                " ".join(clause[first : last + 1])
                for position, first in enumerate(content)
                for last in content[position : position + _LONGEST_KEYWORD]
                if last - first < _LONGEST_KEYWORD
            )
    recurring = Counter({phrase: count for phrase, count in phrases.items() if count > 1 or " " not in phrase})
    return _trends(keywords, recurring, _KEYWORD_SHARE, progress)


def place_trends(
    articles: Sequence[Article], openings: Sequence[Opening], progress: Progress, *, countries: bool
) -> Trends:
    gazetteer = shipped_gazetteer(progress)
    pairs = zip(paced(articles, "Finding places", progress), openings, strict=True)
    alone = [[article._replace(id=str(row), **opening._asdict())] for row, (article, opening) in enumerate(pairs)]
    places: list[list[str]] = [[] for _ in articles]
    for found in resolve_in_batches(alone, gazetteer, progress):
        wanted = countries or gazetteer.place(found.place).level != "country"
        if wanted and found.confidence >= _PLACE_CONFIDENCE and not found.mention.name.is_demonym:
            places[int(found.scanned.article.id)].append(found.surface)
    return _trends(places, Counter(name for names in places for name in names), _PLACE_SHARE, progress)


def _trends(mentions: list[list[str]], written: Counter[str], least_share: float, progress: Progress) -> Trends:
    """`written` counts every mention, and any longer phrase that may stand for one."""
    phrase_of = {text: _phrase(text) for text in paced(written, MATCHING, progress)}
    uses: Counter[Phrase] = Counter()
    spelling: dict[Phrase, str] = {}
    for text, count in paced(written.most_common(), MATCHING, progress):
        uses[phrase_of[text]] += count
        spelling.setdefault(phrase_of[text], text)
    heads = superstrings(uses, least_share, progress)
    found = [[heads[phrase_of[text]] for text in texts] for texts in paced(mentions, _COUNTING, progress)]
    articles = Counter(head for some in paced(found, _COUNTING, progress) for head in set(some))
    counted = Counter(head for some in paced(found, _COUNTING, progress) for head in some)
    forms: dict[Phrase, list[str]] = {head: [] for head in articles}
    for phrase, head in paced(heads.items(), _COUNTING, progress):
        forms.get(head, []).append(spelling[phrase])
    order = sorted(articles, key=lambda head: (-articles[head], head))
    ranks = {head: rank for rank, head in enumerate(order)}
    return Trends(
        [Trend(spelling[head], articles[head], counted[head], tuple(forms[head])) for head in order],
        [[ranks[head] for head in some] for some in paced(found, _COUNTING, progress)],
    )


def _phrase(text: str) -> Phrase:
    """Initials are one word, so "U.S." is "US"."""
    return tuple(map(lower, cased_words(text.replace(".", ""))))
