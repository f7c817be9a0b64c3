"""Check items, whose answers a gold already knows. A judge must not be able to tell them from the rest."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from random import Random

from storyjudge.judging.model import Item, Question
from storyjudge.kinds import CLUSTERING, LABELS, PLACES, Kind
from storyjudge.tasks.pooling import Pool, item_id
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate

_MOST_CONSIDERED = 2000


def check_items(
    pool: Pool,
    kind: Kind,
    question: Question,
    gold: Sequence[Candidate],
    count: int,
    real: Sequence[Item],
    runs: Sequence[Sequence[Candidate]],
    random: Random,
) -> list[Item]:
    """Items that the task does not have. Half are decoys, so that always saying yes does not pass."""
    shuffled = random.sample(list(gold), min(len(gold), _MOST_CONSIDERED))
    if kind is LABELS:
        sorts = [[(candidate, question.option(candidate.fields["label"]).id) for candidate in shuffled]]
    elif question.accepting:
        true = list(_like_real_ones(kind, shuffled, real, runs))
        yes, no = question.option_for(accepts=True).id, question.option_for(accepts=False).id
        decoys = _decoys(kind, shuffled if kind is CLUSTERING else true, real, random)
        sorts = [[(candidate, yes) for candidate in true], [(decoy, no) for decoy in decoys]]
    else:
        raise StoryjudgeError("Check items need a first question that is answered with Yes or No.")
    taken = {item.id for item in real}
    unused = [{item_id(kind, known[0]): known for known in sort} for sort in sorts]
    chosen: list[Item] = []
    for sort in cycle(unused):
        if len(chosen) == count or all(taken.issuperset(other) for other in unused):
            break
        if free := [id_ for id_ in sort if id_ not in taken]:
            # Each takes after a real item, so that together they vary as the real ones do.
            model = random.choice(real)
            id_ = min(free, key=lambda id_: _unlikeness(sort[id_][0], model))
            taken.add(id_)
            chosen.append(replace(pool.item(sort[id_][0]), expected=sort[id_][1]))
    if not chosen:
        raise StoryjudgeError(
            "The gold has nothing to check with that is not already in the task, and that would not stand out from its "
            "items. Use a gold of articles that the runs have covered."
        )
    return chosen


def _filled(claim: Candidate | Item) -> frozenset[str]:
    return frozenset(name for name, value in claim.fields.items() if value not in (None, "", []))


def _unlikeness(candidate: Candidate, item: Item) -> float:
    sizes = (1 + len(candidate.article_ids)) / (1 + len(item.article_ids))
    return len(_filled(candidate) ^ _filled(item)) + abs(math.log2(sizes))


def _like_real_ones(
    kind: Kind, gold: Sequence[Candidate], real: Sequence[Item], runs: Sequence[Sequence[Candidate]]
) -> Iterator[Candidate]:
    """The gold's answers, with the fields that real items have, and written as the runs write them."""
    patterns = {_filled(item) for item in real}
    ever, least = frozenset().union(*patterns), min(len(item.article_ids) for item in real)
    found_in: dict[str, list[Candidate]] = {}
    for candidate in (candidate for run in runs for candidate in run):
        for article in candidate.article_ids:
            found_in.setdefault(article, []).append(candidate)
    for answer in gold:
        if kind is CLUSTERING and len(answer.article_ids) < least:
            continue
        own = {name: value for name, value in answer.fields.items() if name in ever}
        nearby = (found for article in answer.article_ids for found in found_in.get(article, []))
        same = [found for found in nearby if kind.title(found.fields) == kind.title(answer.fields)]
        if same and kind.fields:
            twin = max(same, key=lambda found: len(set(found.article_ids) & set(answer.article_ids)))
            # Numbers and dates have one spelling. For the rest, the gold's own would give it away.
            exact = {field.name for field in kind.fields if field.type in ("count", "date")}
            own = {**own, **twin.fields} | {name: own[name] for name in exact & _filled(twin) if own.get(name)}
            own = {name: value for name, value in own.items() if name in twin.fields}
        dressed = Candidate(answer.article_ids if ever or not kind.fields else answer.article_ids[:1], own)
        if same or _filled(dressed) in patterns:
            yield dressed


def _decoys(kind: Kind, true: Sequence[Candidate], real: Sequence[Item], random: Random) -> list[Candidate]:
    if kind is CLUSTERING:
        sizes = (min(len(true), max(2, len(random.choice(real).article_ids))) for _ in true if len(true) > 1)
        mixtures = (random.sample(list(true), size) for size in sizes)
        return [Candidate(tuple(random.choice(story.article_ids) for story in stories)) for stories in mixtures]
    decoys = []
    for one, other in zip(true[::2], true[1::2], strict=False):
        if kind is PLACES:
            if abs((one.fields.get("lon") or 0) - (other.fields.get("lon") or 0)) > 30:
                point = {name: other.fields.get(name) for name in ("lat", "lon")}
                decoys.append(Candidate(one.article_ids, {**one.fields, **point}))
        elif not kind.titled_by and one.fields != other.fields and set(one.article_ids).isdisjoint(other.article_ids):
            decoys.append(Candidate(one.article_ids, other.fields))
    return decoys
