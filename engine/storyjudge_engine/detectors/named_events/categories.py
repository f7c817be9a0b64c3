"""An event's categories, from the URLs of its headlines."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from storyjudge_engine.detectors.named_events.mentions import Section, Table
from storyjudge_engine.detectors.sources.urls import CLASSES

_WORDS = 5
# Outlets file every subject under "world" or "india", so these say less than "cricket" does.
_VAGUE = {"News": 0.4, "Regional": 0.5, "Society": 0.8}


def categorise(mentions: Table, sections: Sequence[Section], as_thesis: bool) -> tuple[str | None, list[str]]:
    """The high-level class, if any word points to one, and the commonest words."""
    words: Counter[str] = Counter()
    votes: dict[str, float] = {}
    for section, count in Counter(mentions["section"].tolist()).items():
        root, categories = sections[section]
        words.update(dict.fromkeys(categories, count))
        classes = [found for word in categories if (found := _class_of(word))]
        if not as_thesis:  # A URL has one vote, which goes to its narrowest telling word.
            classes = [found for found in classes if found not in _VAGUE][-1:] or _speciality(root) or classes[-1:]
        for found in classes:
            votes[found] = votes.get(found, 0) + count * (1 if as_thesis else _VAGUE.get(found, 1))
    return max(sorted(votes), key=votes.__getitem__, default=None), [word for word, _ in words.most_common(_WORDS)]


@lru_cache(maxsize=50_000)
def _class_of(category: str) -> str | None:
    classes = [CLASSES[word] for word in (category, *category.split("-")) if word in CLASSES]
    return min(classes, key=lambda found: found in _VAGUE, default=None)


@lru_cache(maxsize=50_000)
def _speciality(root: str) -> list[str]:
    """A site with cricket in its name needs no section for it."""
    words = [word for word, found in CLASSES.items() if len(word) > 4 and found not in _VAGUE and word in root]
    return [CLASSES[max(words, key=len)]] if words else []
