"""Collects the names and concepts of an event's articles, and scores them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from heapq import nlargest
from math import exp
from typing import NamedTuple

from storyjudge_engine.detectors.infobox.concepts import find_concepts
from storyjudge_engine.detectors.infobox.entry import Entry, Mention
from storyjudge_engine.detectors.infobox.names import find_names
from storyjudge_engine.detectors.infobox.subjects import Subject
from storyjudge_engine.detectors.infobox.variants import merge_names
from storyjudge_engine.detectors.keyphrases.choosing import score_phrases
from storyjudge_engine.detectors.keyphrases.settings import Method
from storyjudge_engine.detectors.keyphrases.tagging.phrases import Key, is_news_talk, plain, singular
from storyjudge_engine.detectors.keyphrases.tagging.reader import TaggedArticle
from storyjudge_engine.detectors.keyphrases.tagging.vocabulary import vocabulary
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.text.words import words

_MOST_CONCEPTS = 500
_RANKED_WORDS = 350  # Of each text. The news is at the top, and ranking is the slowest step.
_CONCEPT_WEIGHT = 1.8  # Puts a key-phrase's chance on the scale of a name's prominence.
_FULL_LENGTH = 80  # Words. In a shorter article, such as a post, any phrase has a high chance.


class Gathered(NamedTuple):
    entries: list[Entry]  # Best first.
    importance: Mapping[str, float]  # For each word of a key-phrase, up to 1.
    weights: Mapping[str, float]  # Of the articles.


def gather(tagged_articles: Iterable[TaggedArticle], subject: Subject, method: Method, progress: Progress) -> Gathered:
    weights = subject.weights
    names: list[Mention] = []
    kept: list[TaggedArticle] = []
    totals: dict[Key, float] = defaultdict(float)
    for tagged in tagged_articles:
        article = tagged.article
        names += [Mention(article, use) for passage in tagged.passages for use in find_names(passage)]
        kept.append(tagged)
        scored = tagged._replace(text=tagged.text.opening(_RANKED_WORDS)) if method == "learned" else tagged
        found, scores = score_phrases(scored, method)
        if method == "learned":
            length = min(1, (len(tagged.title.words) + len(tagged.text.words)) / _FULL_LENGTH)
            scores = (_CONCEPT_WEIGHT * scores).clip(max=1) * length * weights[article.id]
        for key, score in zip(found, scores.tolist(), strict=True):
            totals[key] += score
    entries = merge_names(list(_without_outlets(names, subject, progress)), progress)
    for entry in paced(entries, "Ranking names", progress):
        entry.score = _prominence(entry, weights) if method == "learned" else len(entry.mentions)
    best = {key: totals[key] for key in nlargest(_MOST_CONCEPTS, totals, key=totals.__getitem__)}
    entries += find_concepts(best, kept, entries, progress)
    entries = [entry for entry in entries if singular(entry.phrase.split()[-1]) not in vocabulary().page_parts]
    return Gathered(sorted(entries, key=lambda entry: -entry.score), _importance(best), weights)


def _importance(scores: Mapping[Key, float]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for key, score in scores.items():
        for stem in key:
            totals[stem] += score
    most = max(totals.values(), default=1)
    return {stem: total / most for stem, total in totals.items()}


def _without_outlets(names: list[Mention], subject: Subject, progress: Progress) -> Iterator[Mention]:
    """An outlet only carries the news, unless the subject names it."""
    sources = {name for source in {article.source or "" for article in subject.articles} for name in _own_names(source)}
    wanted = set(words(subject.name))
    for mention in paced(names, "Merging names", progress, every=1000):
        spelt = [plain(word) for word in mention.use.words]
        if wanted.issuperset(spelt) or not (is_news_talk(spelt) or "".join(spelt).removeprefix("the") in sources):
            yield mention


def _own_names(source: str) -> tuple[str, ...]:
    """Run together, so that Fox News is foxnews.com."""
    parts = [word for word in words(source) if word not in ("the", "www")]
    is_host = "." in source and " " not in source
    return ("".join(parts), *(part.removeprefix("the") for part in parts[-2:-1] if is_host))


def _prominence(entry: Entry, weights: Mapping[str, float]) -> float:
    """Each article gives up to its weight: more for frequent mentions, and for early ones."""
    attention: Counter[str] = Counter()
    for article, use in entry.mentions:
        attention[article.id] += 3 if use.passage.field == "title" else 2 if use.first < 80 else 1
    return sum(weights[id_] * (1 - exp(-found / 5)) for id_, found in attention.items())
