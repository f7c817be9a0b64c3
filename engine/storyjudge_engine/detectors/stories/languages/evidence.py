"""Pairs the versions that are each other's best match in their two languages, and says what speaks for each pair."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from storyjudge_engine.detectors.stories.languages.versions import Versions
from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, dense_labels, distinct_pairs, rank_within, tally
from storyjudge_engine.learning.neighbours import nearest_within, pair_similarities
from storyjudge_engine.progress import Progress
from storyjudge_engine.text.windows import Windows

# A rough likeness. It only decides which pairs are judged, and who their rivals are.
_BLEND = {"sounds": 0.3, "consonants": 0.25, "names": 0.25, "places": 0.12, "numbers": 0.08}
_SEARCHED = 20
_RIVALS = 4  # For each version and other language.
_UNDATED_DAYS = 2.0
_TIME_PENALTY = 0.06
_CHANCE_SCORE = 0.25  # What unrelated versions reach.


class Evidence(NamedTuple):
    """Pair `i` is the versions `first[i]` and `second[i]`."""

    first: Ints
    second: Ints
    columns: dict[str, Floats]


def gather_evidence(versions: Versions, meanings: Floats | None, progress: Progress) -> Evidence:
    """With `meanings`, only the versions that have one take part."""
    clues = _blended(versions)
    views = [clues] if meanings is None else [clues, meanings]
    present = np.arange(len(versions.sizes)) if meanings is None else np.flatnonzero(meanings.any(axis=1))
    found = [nearest_within(view, _windows(versions, present), _SEARCHED, progress) for view in views]
    rows, columns, _ = map(np.concatenate, zip(*found, strict=True))
    ends = np.stack(distinct_pairs(rows, columns)[:2])

    gaps = np.maximum(versions.first[ends].max(axis=0) - versions.last[ends].min(axis=0), 0)
    middles = (versions.first + versions.last) / 2
    gaps = (gaps + abs(middles[ends[0]] - middles[ends[1]])) / 2
    undated, gaps = np.isnan(gaps), np.nan_to_num(gaps, nan=_UNDATED_DAYS)
    likeness = np.sqrt(pair_similarities(clues, ends[0], ends[1], progress))
    meaning = {}
    if meanings is not None:
        meaning = {"meaning": pair_similarities(meanings, ends[0], ends[1], progress)}
        likeness = 0.4 * likeness + 0.6 * meaning["meaning"]
    scores = likeness - _TIME_PENALTY * np.log1p(gaps)
    rivalry, kept = _rivalry(ends, versions.languages, scores)
    table = meaning | rivalry | {"likeness": likeness, "log_days": np.log1p(gaps), "undated": undated}
    table = {name: np.asarray(column[kept], np.float32) for name, column in table.items()}
    ends = ends[:, kept]
    table |= _support(len(versions.sizes), ends, scores[kept])
    return Evidence(ends[0], ends[1], table | _clue_columns(versions, ends, progress) | _circumstances(versions, ends))


def best_likeness(versions: Versions, progress: Progress) -> Floats:
    """How much each version's clues are like those of any in another language."""
    everyone, best = np.arange(len(versions.sizes)), np.zeros(len(versions.sizes))
    rows, _, similarities = nearest_within(_blended(versions), _windows(versions, everyone), 1, progress)
    best[rows] = similarities
    return best


def _blended(versions: Versions) -> Sparse:
    return sparse.hstack([versions.clues[name] * share**0.5 for name, share in _BLEND.items()], format="csr")


def _windows(versions: Versions, present: Ints) -> Iterator[tuple[Ints, Ints]]:
    first, last = versions.first[present], versions.last[present]
    for rows, near in Windows((first + last) / 2).around(np.arange(len(present)), first, last):
        rows, near = present[rows], present[near]
        for language in np.unique(versions.languages[rows]):
            if len(others := near[versions.languages[near] != language]):
                yield rows[versions.languages[rows] == language], others


def _rivalry(ends: Ints, languages: Ints, scores: Floats) -> tuple[dict[str, Floats], Ints]:
    """How far each pair is ahead of its ends' others in the same two languages, and the pairs that lead at both."""
    contests = dense_labels((ends.astype(np.int64) * (languages.max() + 1) + languages[ends[::-1]]).ravel())
    both = np.tile(scores, 2)
    order, sorted_ranks = rank_within(contests, both)
    ranks = np.empty(len(order), int)
    ranks[order] = sorted_ranks
    best = np.zeros((contests.max(initial=0) + 1, _RIVALS))
    top = ranks < _RIVALS
    best[contests[top], ranks[top]] = both[top].clip(0)
    contests = contests.reshape(ends.shape)
    rivals, background = best[contests, 1], best[contests, 2:].mean(axis=2)
    columns = {
        "above_weaker_rival": scores - rivals.min(axis=0),
        "above_stronger_rival": scores - rivals.max(axis=0),
        "above_background": scores - background.mean(axis=0),
    }
    return columns, np.flatnonzero(ranks.reshape(ends.shape).max(axis=0) == 0)


def _support(size: int, ends: Ints, scores: Floats) -> dict[str, Floats]:
    """Whether a third language links the two, and whether this collection's languages mostly tell the same news."""
    above_chance = (scores - _CHANCE_SCORE).clip(0)
    matches = tally(ends.ravel(), ends[::-1].ravel(), (size, size), np.tile(above_chance, 2))
    best = matches.max(axis=1).toarray().ravel()
    return {
        "shared_matches": np.log1p(10 * pair_similarities(matches, *ends)),
        "below_best_match": best[ends].mean(axis=0) - above_chance,
        "usual_best_match": np.full(len(scores), best.sum() / (len(np.unique(ends)) + 10)),
    }


def _clue_columns(versions: Versions, ends: Ints, progress: Progress) -> dict[str, Floats]:
    columns = {
        name: np.sqrt(pair_similarities(rows, ends[0], ends[1], progress)) for name, rows in versions.clues.items()
    }
    for name in ("places", "numbers"):
        both_have = (versions.clues[name].getnnz(axis=1)[ends] > 0).all(axis=0)
        columns[f"other_{name}"] = both_have & (columns[name] == 0)
    return columns


def _circumstances(versions: Versions, ends: Ints) -> dict[str, Floats]:
    """Among many stories a day, a likeness is more often chance."""
    days = np.sort(versions.first)  # The undated come last, and count each other.
    crowds = np.searchsorted(days, versions.first + 2, side="right") - np.searchsorted(days, versions.first - 2)
    sizes, lengths = np.log(versions.sizes[ends]), np.log1p(versions.lengths[ends])
    return {
        "log_crowd": np.log(crowds[ends]).mean(axis=0),
        "smaller_size": sizes.min(axis=0),
        "larger_size": sizes.max(axis=0),
        "shorter_length": lengths.min(axis=0),
    }
