"""Finds a category's articles by their words, having learned from the collection what those words are."""

import tomllib
from collections import Counter, defaultdict

import numpy as np
from scipy.special import logit

from storyjudge_engine.detectors.sources.headlines import Features, Headlines
from storyjudge_engine.detectors.sources.sections import Item
from storyjudge_engine.detectors.sources.urls import FORMS
from storyjudge_engine.learning.arrays import Bools, Floats, Ints, row_sums, tally
from storyjudge_engine.learning.logistic import fit_logistic
from storyjudge_engine.text.words import without_accents, words
from storyjudge_resources import FOLDER

_LISTED = tomllib.loads((FOLDER / "sources" / "subjects.toml").read_text("utf-8"))
SUBJECTS = {subject: frozenset(cues.split()) for subject, cues in _LISTED.items()}

_ENOUGH_FILED = 100  # With fewer examples from URLs, the headlines that name the category are examples too.
_FEWEST_EXAMPLES = 20  # Of each answer. With fewer, nothing is learned.
_FOLDS = 3
_PRIOR_ARTICLES = 10
_ROUNDS = 20
_LEAST_EVIDENCE = 0.5  # A log likelihood ratio. No headline is counted for its source's sake alone.


def found_by_words(category: str, headlines: Headlines) -> dict[str, list[Item]]:
    """By source, the sampled articles that belong to the category although their URLs do not say so."""
    if category in FORMS or not headlines.items:
        return {}
    filed, sources = headlines.filed_under(category), headlines.source_numbers
    elsewhere = headlines.have_section() & ~filed
    if filed.sum() >= _ENOUGH_FILED and elsewhere.sum() >= _FEWEST_EXAMPLES:
        belongs = _classify(headlines.features, filed, elsewhere, headlines)
    else:
        cues = SUBJECTS.get(category) or frozenset(words(without_accents(category)))
        belongs = headlines.count_words(cues) >= (1 if category in SUBJECTS else max(len(cues), 1))
        examples = belongs | filed
        if min(examples.sum(), (~examples).sum()) >= _FEWEST_EXAMPLES:
            # With the cues in sight, it would learn nothing but them.
            belongs |= _classify(headlines.features_without(cues), examples, ~examples, headlines)
    found = defaultdict(list)
    for row in np.flatnonzero(belongs & ~filed):
        found[headlines.sources[sources[row]]].append(headlines.items[row])
    return found


def _classify(features: Features, yes: Bools, no: Bools, headlines: Headlines) -> Bools:
    belongs = _learn(features, yes, no, headlines)
    # Many of the counter-examples are wrong, as when a site keeps cricket apart from sports. Learn again without them.
    others = no & ~belongs
    return _learn(features, yes, others, headlines) if others.sum() >= _FEWEST_EXAMPLES else belongs


def _learn(features: Features, yes: Bools, no: Bools, headlines: Headlines) -> Bools:
    """The headlines that probably belong, by their words alone or given also where they appeared."""
    table, known = _scores(features, yes, no, _folds(headlines.source_numbers, yes, no)), yes | no
    odds = table @ fit_logistic(table[known], yes[known], np.zeros(3), np.full(3, 5.0))
    usual = float(yes[known].mean())
    evidence = odds - logit(usual)
    is_likely = (odds > 0) | (_posteriors(evidence, usual, headlines.section_numbers) > 0.5)
    return np.asarray(is_likely & (evidence > _LEAST_EVIDENCE))


def _folds(sources: Ints, yes: Bools, no: Bools) -> Ints:
    """Whole sources if there are enough, so that a house style is not taken for a subject."""
    largest_first = [source for source, _ in Counter(sources[yes].tolist()).most_common()]
    of_source = np.arange(sources.max() + 1)
    of_source[largest_first] = np.arange(len(largest_first))
    folds = of_source[sources] % _FOLDS
    if all((side & (folds != fold)).sum() >= _FEWEST_EXAMPLES for side in (yes, no) for fold in range(_FOLDS)):
        return folds
    return np.where(yes, np.cumsum(yes), np.cumsum(~yes)) % _FOLDS


def _scores(features: Features, yes: Bools, no: Bools, folds: Ints) -> Floats:
    """Columns for a linear discriminant of meanings, naive Bayes on stems, and 1. No headline helps to score itself."""
    known = np.flatnonzero(yes | no)
    groups = tally(folds[known] + _FOLDS * no[known], known, (2 * _FOLDS, len(folds)))
    other_folds = 1 - np.eye(_FOLDS, dtype=np.float32)

    def taught(sums: Floats) -> Floats:
        """From the sums of each group, those that each fold learns from: of examples, then of counter-examples."""
        return np.asarray(other_folds @ sums.reshape(2, _FOLDS, -1))

    counts = taught(row_sums(groups))
    our_mean, other_mean = taught(groups @ features.meanings) / np.maximum(counts, 1)
    by_meaning = features.meanings @ (features.precision @ (our_mean - other_mean).T)
    our_uses, other_uses = taught((groups @ features.stems).toarray())
    share = (counts[0] + 1) / (counts.sum(axis=0) + 2)
    ratios = (our_uses + 2 * share) / (other_uses + 2 * (1 - share))
    by_stems = features.stems @ (np.log(ratios) - logit(share)).T
    own, lengths = (np.arange(len(folds)), folds), np.sqrt(np.diff(features.stems.indptr) + 1)
    return np.column_stack([by_meaning[own], by_stems[own] / lengths, np.ones(len(folds))])


def _posteriors(evidence: Floats, usual: float, sections: Ints) -> Floats:
    """Each section of each source gets its own prior, by expectation-maximisation (Saerens et al. 2002).

    A doubtful headline is likely to be about technology on a site that writes of little else, and not in a tabloid.
    """
    sizes, ratios = np.bincount(sections), np.exp(evidence.clip(max=50))
    priors = np.full(len(sizes), usual)
    for _ in range(_ROUNDS):
        chances = ratios / (ratios + (1 / priors - 1)[sections])
        priors = (np.bincount(sections, chances) + _PRIOR_ARTICLES * usual) / (sizes + _PRIOR_ARTICLES)
    return np.asarray(chances)
