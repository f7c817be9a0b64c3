"""The places and keywords that trend in a timeframe."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from storyjudge_engine.dominant.superstrings import Phrase, superstrings
from storyjudge_engine.places.gazetteer import open_gazetteer
from storyjudge_engine.places.resolving import batches, resolve_stories
from storyjudge_engine.places.weights import shipped_weights
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.wording import Opening, clauses, is_content
from storyjudge_engine.text.words import cased_words, lower

_LONGEST_KEYWORD = 4  # Words.
_KEYWORD_SHARE = 0.6  # Every use of a phrase is also one of its words, so this means most of them.
_PLACE_SHARE = 0.2
_PLACE_CONFIDENCE = 0.5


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
    gazetteer = open_gazetteer(progress)
    alone = [
        [article._replace(id=str(row), title=opening.title, text=opening.text, lang=opening.lang)]
        for row, (article, opening) in enumerate(zip(articles, openings, strict=True))
    ]
    places: list[list[str]] = [[] for _ in articles]
    for batch in batches(alone, progress):
        for found in resolve_stories([alone[position] for position in batch], gazetteer, shipped_weights(), progress):
            article, mention = found.reading.article, found.mention
            wanted = countries or gazetteer.place(found.place).level != "country"
            if wanted and found.confidence >= _PLACE_CONFIDENCE and not mention.name.is_demonym:
                name = (article.title if mention.in_title else article.text)[mention.start : mention.end]
                places[int(article.id)].append(name)
    return _trends(places, Counter(name for names in places for name in names), _PLACE_SHARE, progress)


def _trends(mentions: list[list[str]], written: Counter[str], least_share: float, progress: Progress) -> Trends:
    """`written` counts every mention, and any longer phrase that may stand for one."""
    phrase_of = {text: _phrase(text) for text in paced(list(written), "Matching superstrings", progress)}
    uses: Counter[Phrase] = Counter()
    spelling: dict[Phrase, str] = {}
    for text, count in written.most_common():
        uses[phrase_of[text]] += count
        spelling.setdefault(phrase_of[text], text)
    progress("Matching superstrings")
    heads = superstrings(uses, least_share)
    found = [[heads[phrase_of[text]] for text in texts] for texts in paced(mentions, "Counting trends", progress)]
    articles = Counter(head for some in found for head in set(some))
    counted = Counter(head for some in found for head in some)
    forms: dict[Phrase, list[str]] = {head: [] for head in articles}
    for phrase, head in heads.items():
        forms.get(head, []).append(spelling[phrase])
    order = sorted(articles, key=lambda head: (-articles[head], head))
    ranks = {head: rank for rank, head in enumerate(order)}
    return Trends(
        [Trend(spelling[head], articles[head], counted[head], tuple(forms[head])) for head in order],
        [[ranks[head] for head in some] for some in found],
    )


def _phrase(text: str) -> Phrase:
    """Initials are one word, so "U.S." is "US"."""
    return tuple(map(lower, cased_words(text.replace(".", ""))))
