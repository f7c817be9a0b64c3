"""Whether articles mix languages, and which each is in. An article's `lang` may be missing or wrong."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from storyjudge_engine.language.identify import UNKNOWN, detect_language, language_code
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article

_CHARACTERS = 120
_SAMPLE = 200
_SAMPLE_OF_EACH = 10  # Of the articles that give each language, however few they are.
_LEAST_SHARE = 0.01  # Any wire has a stray foreign title.
# Log likelihoods. Names and borrowed words make a headline look foreign, but seldom by this much.
_DOUBT, _PROOF = 20.0, 40.0


def is_mixed(articles: Sequence[Article]) -> bool:
    """Judged from a sample, so that it costs a collection in one language next to nothing."""
    sample = _sample(articles, _SAMPLE)
    main = _main_language(sample)
    if _has_others(sample, main, _LEAST_SHARE, _PROOF):
        return True
    by_code: dict[str | None, list[Article]] = {}
    for article in articles:
        by_code.setdefault(article.lang, []).append(article)
    claimed = (given for code, given in by_code.items() if language_code(code) not in (None, main))
    return any(_has_others(_sample(given, _SAMPLE_OF_EACH), main, 0.5, 0.0) for given in claimed)


def checked_languages(articles: Sequence[Article], progress: Progress) -> list[str]:
    """Each article's own code, or else the commonest language, unless its words are clearly another's."""
    main = _main_language(_sample(articles, _SAMPLE))
    return [
        detect_language(_opening(article), language_code(article.lang) or main, _DOUBT)
        for article in paced(articles, "Identifying languages", progress)
    ]


def _main_language(sample: Sequence[Article]) -> str:
    found = Counter(detect_language(_opening(article)) for article in _sample(sample, _SAMPLE // 4))
    del found[UNKNOWN]
    return max(found, key=found.__getitem__, default=UNKNOWN)


def _has_others(sample: Sequence[Article], main: str, least_share: float, margin: float) -> bool:
    others = sum(detect_language(_opening(article), main, margin) not in (main, UNKNOWN) for article in sample)
    return others > least_share * len(sample)


def _sample(articles: Sequence[Article], count: int) -> Sequence[Article]:
    """A sample that is the same each time. Every nth article would miss a language that comes at regular turns."""
    return articles if len(articles) <= count else Random(0).sample(articles, count)


def _opening(article: Article) -> str:
    return f"{article.title} {article.text[:_CHARACTERS]}"[:_CHARACTERS]
