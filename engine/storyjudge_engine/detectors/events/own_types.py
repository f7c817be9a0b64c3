"""Learns a team's own types of event from a gold, and with them what counts as an event."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

from storyjudge_engine.detectors.events.extraction import TITLE, Signal
from storyjudge_engine.detectors.events.extractor import Extractor
from storyjudge_engine.detectors.events.fusion.evidence import Finding, Quote
from storyjudge_engine.detectors.events.grammar.sentences import tokenize
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.learning.arrays import Floats, Sparse, unit_rows, unit_sparse_rows
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.embeddings import token_sums
from storyjudge_engine.text.words import cased_words, lower

_ARTICLES, _OPENING = 3, 800  # A story is known by the openings of its first articles.
_BATCH = 200
# Each view's share of the likeness of two stories.
_SHARES = {"letters": 0.25, "words": 0.2, "pairs": 0.1, "meaning": 0.15, "themes": 0.15, "theme pairs": 0.15}
_ODDEST = 0.01  # The share of the examples that would themselves be too unlike the others to be events.
_LEAST_SCORE = 0.2  # Below this, the best type was seldom the right one.
_NO_EVENT = ""


class _Story(NamedTuple):
    words: list[str]  # Without names, which say where an event was and not what it was.
    themes: dict[str, float]
    quotes: list[Quote]


def own_types(
    stories: Sequence[Sequence[Article]],
    gold: Sequence[Candidate],
    articles: Sequence[Article],
    extractor: Extractor,
    progress: Progress,
) -> list[Finding[str] | None]:
    """Each story's type, or None if it is unlike every example or most like those that the gold leaves untyped."""
    by_id = {article.id: article for article in articles}
    examples, labels = [], []
    for done, event in enumerate(gold):
        progress("Learning types", done, len(gold))
        if known := [by_id[key] for key in event.article_ids if key in by_id]:
            examples.append(_described(known, extractor))
            labels.append(str(event.fields.get("type") or _NO_EVENT))
    if not any(labels):
        raise StoryjudgeError("learn_from needs a gold with typed events among the chosen articles, and it has none.")
    if not any(example.words for example in examples):
        raise StoryjudgeError("learn_from needs examples with words, and the gold's articles are empty.")
    model = _Model(examples, labels, progress)
    found: list[Finding[str] | None] = []
    for start in range(0, len(stories), _BATCH):
        progress("Giving types", start, len(stories))
        found += model.types([_described(story, extractor) for story in stories[start : start + _BATCH]])
    return found


def _described(articles: Sequence[Article], extractor: Extractor) -> _Story:
    story = _Story([], defaultdict(float), [])
    for article in articles[:_ARTICLES]:
        pack = extractor.pack_of(article)
        for sentence, text in enumerate((article.title[:_OPENING], article.text[:_OPENING]), TITLE):
            story.words.extend(_common_words(text))
            if pack:
                words, spans = tokenize(text, pack, 0, len(text))
                for first, last, themes in pack.themes.scan(words):
                    for theme in sorted(themes):
                        story.themes[theme] += 1 / (1 + first / 40)
                        story.quotes.append(
                            Quote(article.id, Signal(sentence, spans[first][0], spans[last - 1][1], "theme", theme))
                        )
    return story


def _common_words(text: str) -> list[str]:
    words = [word for word in cased_words(text) if not word.isdigit()]
    common = [word for place, word in enumerate(words) if not place or not word[0].isupper()]
    # In a headline or a telegram, capitals do not mark names.
    return list(map(lower, common if 3 * len(common) > len(words) else words))


def _stems(words: Sequence[str]) -> dict[str, float]:
    """Cut words, each weighted by how early it first comes."""
    return {word[:5]: 1 / (1 + place / 25) for place, word in reversed(list(enumerate(words)))}


class _Counts:
    """Weighted counts, scaled by how rare each is among the examples."""

    def __init__(self, examples: Sequence[dict[str, float]]) -> None:
        self._columns = DictVectorizer(dtype=np.float32)
        uses = (self._columns.fit_transform([*examples, {"": 1.0}]) > 0).sum(axis=0)
        self._rarity = sparse.diags(np.log((len(examples) + 2) / np.asarray(uses).ravel()))

    def rows(self, counts: Sequence[dict[str, float]]) -> Sparse:
        return unit_sparse_rows(sparse.csr_matrix(self._columns.transform(counts) @ self._rarity))


class _Model:
    """Ridge regression on several views of a story, since a team has few examples of each type."""

    def __init__(self, examples: Sequence[_Story], labels: Sequence[str], progress: Progress) -> None:
        texts = [" ".join(example.words) for example in examples]
        self._letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True).fit(texts)
        progress("Learning types")
        self._counts = {name: _Counts(counts) for name, counts in _counted(examples)}
        self._centre = unit_rows(token_sums(texts, progress)).mean(axis=0)
        table = self._table(examples)
        progress("Learning types")
        self._names, numbers, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        # Rare types are raised a little, or they would never be chosen.
        self._scales = (sizes / sizes.mean()) ** -0.3
        targets = np.eye(len(sizes))[numbers] * self._scales
        fits = []
        for done, column in enumerate(targets.T):
            progress("Learning types", done, len(sizes))
            fits.append(Ridge(alpha=0.6, fit_intercept=False, tol=1e-3).fit(table, column).coef_)
        self._weights = np.array(fits).T
        self._examples = table[[place for place, label in enumerate(labels) if label][:2000]].T.tocsr()
        others = (self._examples.T[: _BATCH * 2] @ self._examples).toarray()
        np.fill_diagonal(others, 0)
        self._least = max(float(np.quantile(others.max(axis=1), _ODDEST)), 0.05)

    def _table(self, stories: Sequence[_Story]) -> Sparse:
        texts = [" ".join(story.words) for story in stories]
        views = {name: self._counts[name].rows(counts) for name, counts in _counted(stories)}
        views["letters"] = self._letters.transform(texts)
        meaning = unit_rows(token_sums(texts))
        views["meaning"] = sparse.csr_matrix(unit_rows(meaning - self._centre * meaning.any(axis=1, keepdims=True)))
        return sparse.hstack([views[name] * share**0.5 for name, share in _SHARES.items()], "csr", np.float32)

    def types(self, stories: Sequence[_Story]) -> Iterator[Finding[str] | None]:
        table = self._table(stories)
        likeness: Floats = (table @ self._examples).toarray().max(axis=1)
        for story, scores, like in zip(stories, table @ self._weights, likeness, strict=True):
            best = int(scores.argmax())
            if like < self._least or scores[best] < _LEAST_SCORE or self._names[best] == _NO_EVENT:
                yield None
            else:
                yield Finding(
                    str(self._names[best]), float(np.clip(scores[best] / self._scales[best], 0, 1)), story.quotes
                )


def _counted(stories: Sequence[_Story]) -> Iterator[tuple[str, list[dict[str, float]]]]:
    themes = [{name: weight**0.5 for name, weight in story.themes.items()} for story in stories]
    yield "words", [_stems(story.words) for story in stories]
    yield "pairs", [{f"{a} {b}": 1.0 for a, b in zip(story.words, story.words[1:], strict=False)} for story in stories]
    yield "themes", themes
    yield "theme pairs", [{f"{a}+{b}": one[a] * one[b] for a in one for b in one if a <= b} for one in themes]
