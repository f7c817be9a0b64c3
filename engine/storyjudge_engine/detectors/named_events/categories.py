"""An event's categories, from the noun in its name and the URLs of its headlines."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from storyjudge_engine.detectors.named_events.mentions import Section
from storyjudge_engine.detectors.named_events.names import Name
from storyjudge_engine.detectors.named_events.phrases import Phrase
from storyjudge_engine.detectors.sources.urls import CLASSES

_WORDS = 5
# Outlets file every subject under "world" or "india", so these say less than "cricket" does.
_VAGUE = {"News": 0.4, "Regional": 0.5, "Society": 0.8}
_NOUN_VOTES = 1.5  # More than one stray URL, and fewer than two that agree.

Urls = Sequence[tuple[Section, int]]  # With their numbers of headlines.


def categorise(event: Name, sections: Sequence[Section], as_thesis: bool) -> tuple[str | None, list[str]]:
    """The high-level class, if anything points to one, and the commonest words of the URLs."""
    urls = [(sections[section], count) for section, count in Counter(event.mentions["section"].tolist()).items()]
    words: Counter[str] = Counter()
    for (_, categories), count in urls:
        words.update(dict.fromkeys(categories, count))
    category = _commonest_class(urls) if as_thesis else likeliest_class(event.phrase, urls)
    return category, [word for word, _ in words.most_common(_WORDS)]


def _commonest_class(urls: Urls) -> str | None:
    votes: Counter[str] = Counter()
    for (_, categories), count in urls:
        for found in filter(None, map(_class_of, categories)):
            votes[found] += count
    return max(sorted(votes), key=votes.__getitem__, default=None)


def likeliest_class(phrase: Phrase, urls: Urls) -> str | None:
    lexicon = phrase.lexicon
    noun = phrase.keys[-1] if phrase.keys[-1] in lexicon.heads else phrase.keys[0]
    # Every desk covers a hurricane or Easter, each from its own side.
    if noun in lexicon.disasters:
        return "News"
    if lexicon.heads.get(noun) == "feast":
        return "Society"
    votes: dict[str, float] = defaultdict(float)
    if hinted := lexicon.classes.get(noun):
        votes[hinted] = _NOUN_VOTES
    for section, count in urls:
        for found in _class_of_url(section):
            votes[found] += count * _VAGUE.get(found, 1)
    # General news is split among the vague classes, so a subject must beat them together.
    general = sum(votes.get(found, 0) for found in _VAGUE)
    subjects = [found for found in votes if found not in _VAGUE and votes[found] > general]
    eligible = subjects or [found for found in votes if found in _VAGUE or found == hinted] or list(votes)
    return max(sorted(eligible), key=votes.__getitem__, default=None)


def _class_of_url(section: Section) -> list[str]:
    """That of its narrowest telling word. A whole word comes first: sport/commonwealth-games is not about Games."""
    root, categories = section
    classes = [found for word in sorted(categories, key=CLASSES.__contains__) if (found := _class_of(word))]
    return [found for found in classes if found not in _VAGUE][-1:] or _speciality(root) or classes[-1:]


@lru_cache(maxsize=50_000)
def _class_of(category: str) -> str | None:
    classes = [CLASSES[word] for word in (category, *category.split("-")) if word in CLASSES]
    return min(classes, key=lambda found: found in _VAGUE, default=None)


@lru_cache(maxsize=50_000)
def _speciality(root: str) -> list[str]:
    """A site with cricket in its name needs no section for it."""
    words = [word for word, found in CLASSES.items() if len(word) > 4 and found not in _VAGUE and word in root]
    return [CLASSES[max(words, key=len)]] if words else []
