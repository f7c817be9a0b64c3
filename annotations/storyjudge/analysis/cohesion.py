"""How compact a run's stories are, for when there is no gold."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from storyjudge.measures.resampling import Floats, Resampler
from storyjudge.model.results import Case, Figure, Result, Row, Table, number
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.words import words

_CELLS_AT_ONCE = 4_000_000
_SAMPLED_ARTICLES = 20_000
_LOOSEST = 200


def cohesion(run: str, stories: Sequence[Candidate], articles: Sequence[Article], resampler: Resampler) -> Result:
    """With unit vectors, the mean cosine to a story is the product with its mean, so no table of pairs is needed."""
    story_of = {article: at for at, story in enumerate(stories) for article in story.article_ids}
    texts = {article.id: said for article in articles if (said := words(f"{article.title} {article.text[:1500]}"))}
    kept, story = np.unique([story_of[article] for article in texts], return_inverse=True)
    names = {"silhouette": "Silhouette", "calinski_harabasz": "Calinski-Harabasz"}
    if not 1 < len(kept) < len(texts):
        undefined = Figure(None, n=len(texts), reason="it needs two stories, and one with two articles")
        rows = [Row([label, undefined, len(texts)]) for label in names.values()]
        table = Table("measures", "Without gold", ["Measure", "Value", "Articles"], rows)
        return Result(f"{run} without gold", f"Cohesion is {undefined}.", dict.fromkeys(names, undefined), [table])

    vectors = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(texts.values())
    sizes = np.bincount(story)
    means = sparse.csr_array((1 / sizes[story], (story, np.arange(len(story))))) @ vectors
    centre = np.asarray(vectors.mean(axis=0)).ravel()
    own = np.asarray(means.multiply(means).sum(axis=1)).ravel()
    between, within = sizes * (own - 2 * (means @ centre) + centre @ centre), np.maximum(sizes * (1 - own), 0)

    sample = np.sort(np.random.default_rng(resampler.seed).permutation(len(story))[:_SAMPLED_ARTICLES])
    widths, step, columns = np.zeros(len(kept)), max(1, _CELLS_AT_ONCE // len(kept)), means.T.tocsr()
    for start in range(0, len(sample), step):
        resampler.progress("Measuring cohesion", start, len(sample))
        rows_now = sample[start : start + step]
        home, at = story[rows_now], np.arange(len(rows_now))
        cosines = (vectors[rows_now] @ columns).toarray()
        inside = np.maximum(1 - cosines[at, home], 0) * sizes[home] / np.maximum(sizes[home] - 1, 1)
        cosines[at, home] = -1
        outside = np.maximum(1 - cosines.max(axis=1), 0)
        np.add.at(widths, home, (sizes[home] > 1) * (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-9))
    sampled = np.bincount(story[sample], minlength=len(kept))

    def formulas(totals: Floats) -> dict[str, Floats]:
        width, measured, spread, scatter, count, size = totals.T
        scatter = np.where(scatter > 1e-9, scatter, np.nan)
        return {"silhouette": width / measured, "calinski_harabasz": spread / (count - 1) / (scatter / (size - count))}

    def loosest() -> list[Case]:
        order = [at for at in np.argsort(widths / np.maximum(sampled, 1)) if sizes[at] > 1 and sampled[at]][:_LOOSEST]
        return [
            Case("", f"Silhouette {number(widths[at] / sampled[at])}", {"": stories[kept[at]].article_ids})
            for at in order
        ]

    found = resampler.estimate(np.column_stack([widths, sampled, between, within, np.ones(len(kept)), sizes]), formulas)
    figures = {
        name: found.figure(name, "the articles of each story are identical", n)
        for name, n in zip(names, (len(sample), len(story)), strict=True)
    }
    rows = [Row([names[name], figure, figure.n], loosest) for name, figure in figures.items()]
    return Result(
        f"{run} without gold",
        f"The silhouette is {figures['silhouette']}. That is how compact they are, not how right.",
        figures,
        [Table("measures", "Without gold", ["Measure", "Value", "Articles"], rows)],
        notes=[
            f"Both are measured on TF-IDF vectors of titles and leads, the silhouette by cosine on at most "
            f"{_SAMPLED_ARTICLES:,} articles, with 0 for a lone one. {resampler.method} over stories."
        ],
    )
