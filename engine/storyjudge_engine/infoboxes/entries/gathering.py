"""Collects the names and concepts of an event's articles, and scores them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import exp
from typing import NamedTuple

from storyjudge_engine.infoboxes.entries.entry import Entry, Mention
from storyjudge_engine.infoboxes.entries.names import find_names
from storyjudge_engine.infoboxes.entries.variants import merge_names
from storyjudge_engine.infoboxes.keyphrases.detector import rank_phrases
from storyjudge_engine.infoboxes.keyphrases.phrases import Key, Use, is_news_talk, plain, singular, usual_spelling
from storyjudge_engine.infoboxes.reading.reader import Reading
from storyjudge_engine.infoboxes.settings import Method
from storyjudge_engine.progress import Progress
from storyjudge_engine.text.words import words

_PHRASES_AN_ARTICLE = 20
_CONCEPT_WEIGHT = 1.5  # Puts a key-phrase's chance on the scale of a name's prominence.


class Gathered(NamedTuple):
    entries: list[Entry]  # Best first.
    importance: dict[str, float]  # For each word of a key-phrase, up to 1.


def gather(readings: Iterable[Reading], weights: Mapping[str, float], method: Method, progress: Progress) -> Gathered:
    names: list[Mention] = []
    phrases: dict[Key, list[Mention]] = defaultdict(list)
    scores: dict[Key, float] = defaultdict(float)
    importance: dict[str, float] = defaultdict(float)
    for reading in readings:
        article = reading.article
        found = [use for passage in reading.passages for use in find_names(passage)]
        names += [Mention(article, use) for use in found if not _is_outlet(use, article.source)]
        named = {(use.passage.field, at) for use in found for at in range(use.first, use.stop)}
        for key, uses, score in rank_phrases(reading, method, _PHRASES_AN_ARTICLE):
            for stem in key:
                importance[stem] += weights[article.id] * score
            if 2 * sum(_is_name(use, named) for use in uses) < len(uses):
                phrases[key] += [Mention(article, use) for use in uses]
                scores[key] += weights[article.id] * score * (_CONCEPT_WEIGHT if method == "learned" else 1)
    progress("Merging names")
    entries = merge_names(names)
    for entry in entries:
        entry.score = _prominence(entry, weights) if method == "learned" else len(entry.mentions)
    taken = {tuple(map(singular, form.split())) for entry in entries for form in (entry.phrase, *entry.aliases)}
    progress("Listing concepts")
    for key, mentions in phrases.items():
        if key not in taken:
            entries.append(Entry(usual_spelling([one.use for one in mentions]), [], "concept", mentions, scores[key]))
    most = max(importance.values(), default=1)
    return Gathered(sorted(entries, key=lambda e: -e.score), {stem: found / most for stem, found in importance.items()})


def _is_name(use: Use, named: set[tuple[str, int]]) -> bool:
    """Or a title, such as "Prime Minister", which belongs in a role."""
    is_title = use.passage.tags[use.stop - 1] == "P" and use.passage.field == "text"
    return is_title or (use.passage.field, use.stop - 1) in named


def _is_outlet(use: Use, source: str | None) -> bool:
    if is_news_talk(use.words):
        return True
    own = [word for word in words(source or "") if word not in ("the", "www", "com")]
    return "".join(map(plain, use.words)).removeprefix("the") in (
        "".join(own),
        "".join(own[:-1]) * ("." in (source or "")),
    )


def _prominence(entry: Entry, weights: Mapping[str, float]) -> float:
    """Each article gives up to its weight: more for frequent mentions, and for early ones."""
    attention: Counter[str] = Counter()
    for article, use in entry.mentions:
        attention[article.id] += 3 if use.passage.field == "title" else 2 if use.first < 80 else 1
    return sum(weights[id_] * (1 - exp(-found / 5)) for id_, found in attention.items())
