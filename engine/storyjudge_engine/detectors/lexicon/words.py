"""Proposes words for the classes whose seeds they are used like."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from storyjudge_engine.detectors.lexicon.contexts import Usage
from storyjudge_engine.detectors.lexicon.grammar import PLURAL, SINGULAR, Grammar
from storyjudge_engine.detectors.lexicon.proposals import proposal
from storyjudge_engine.learning.arrays import Floats
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Candidate
from storyjudge_engine.text.embeddings import embed

_FEWEST_ARTICLES = 2
_NEAREST = 3  # A class such as "target" is too mixed to have a centre, so a word is compared with its nearest seeds.
_LEAST_SCORE = 0.15
_BATCH = 500


def propose_words(
    grammar: Grammar, usage: Usage, typed: Mapping[str, Sequence[str]], with_meaning: bool, progress: Progress
) -> list[Candidate]:
    """`typed` has the classes to grow, each with the user's own seeds. If it is empty, all open classes grow."""
    own = {name: [*map(grammar.normal, seeds)] for name, seeds in typed.items() if name in grammar.categories}
    seeds, unknown = _seeds_and_unknown(grammar, usage, own, progress)
    wanted = own.keys() if typed else grammar.open_categories
    if not (unknown and wanted & seeds.keys()):
        return []
    embeddings = embed(usage.terms, progress) if with_meaning else None
    known = sorted({row for rows in seeds.values() for row in rows})
    columns = {name: np.searchsorted(known, rows) for name, rows in seeds.items()}
    # Closed classes compete too, so that a preposition is not taken for the nearest open class.
    rivals = sorted(seeds.keys() - {SINGULAR, PLURAL})
    seed_vectors, proposals = usage.vectors[known].T.tocsr(), []
    for start in range(0, len(unknown), _BATCH):
        progress("Comparing words", start, len(unknown))
        rows = unknown[start : start + _BATCH]
        alike = (usage.vectors[rows] @ seed_vectors).toarray()
        alike_in_use = {name: _nearest(alike[:, columns.get(name, [])]) for name in (SINGULAR, PLURAL)}
        if embeddings is not None:
            alike = np.sqrt(alike * (embeddings[rows] @ embeddings[known].T).clip(0))
        scores = np.column_stack([_nearest(alike[:, columns[name]]) for name in rivals])
        for place, row in enumerate(rows):
            word = usage.terms[row]
            given = next((name for name, listed in own.items() if word in listed), None)
            category, score = (given, 1.0) if given else (rivals[scores[place].argmax()], float(scores[place].max()))
            if category in wanted and score >= _LEAST_SCORE:
                is_plural = alike_in_use[PLURAL][place] > alike_in_use[SINGULAR][place]
                nearest = np.argsort(-alike[place, columns[category]], kind="stable")[:_NEAREST]
                like = [usage.terms[seeds[category][seed]] for seed in nearest]
                entry = _entry(grammar, category, word, is_plural)
                proposals.append(proposal(grammar.lang, category, entry, score, usage.examples[word], related=like))
    return proposals


def _seeds_and_unknown(
    grammar: Grammar, usage: Usage, own: Mapping[str, Sequence[str]], progress: Progress
) -> tuple[dict[str, list[int]], list[int]]:
    """The rows of each class's seeds, and of the words that may be proposed."""
    seeds, unknown = defaultdict(list), []
    for row, term in enumerate(paced(usage.terms, "Finding seeds", progress, every=_BATCH)):
        listed, given = grammar.classes(term), {name for name, words in own.items() if term in words}
        # A listed phrase would draw in its own parts, as "body of" does "body".
        for name in given if " " in term else listed | given:
            seeds[name].append(row)
        is_common = len(usage.examples.get(term, ())) >= _FEWEST_ARTICLES and term not in usage.names
        if term.isalpha() and len(term) > 1 and (not given & listed if given else is_common and not listed):
            unknown.append(row)
    return seeds, unknown


def _nearest(alike: Floats) -> Floats:
    """Each row's mean likeness to its nearest seeds. A class with fewer has less to show."""
    return np.asarray(np.sort(alike, axis=1)[:, -_NEAREST:].sum(axis=1) / min(_NEAREST, alike.shape[1] + 1))


def _entry(grammar: Grammar, category: str, word: str, is_plural: bool) -> str:
    if category in grammar.people:
        return f"/{word}" if is_plural else f"{word}/"
    # As a hint, a word names an event's type but cannot make an event of a story on its own.
    return f"{word}?" if category in grammar.types else word
