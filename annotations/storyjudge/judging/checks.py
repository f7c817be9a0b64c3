"""Check items, whose answers a gold already knows."""

from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from random import Random

from storyjudge.judging.model import Item, Question
from storyjudge.judging.pooling import Pool, item_id
from storyjudge.kinds import CLUSTERING, LABELS, PLACES, Kind
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate


def check_items(
    pool: Pool,
    kind: Kind,
    question: Question,
    gold: Sequence[Candidate],
    count: int,
    taken: Container[str],
    random: Random,
) -> list[Item]:
    """Items that the task does not have. Half are decoys, so that always saying yes does not pass."""
    shuffled = random.sample(list(gold), len(gold))
    if kind is LABELS:
        known = [(candidate, question.option(candidate.fields["label"]).id) for candidate in shuffled]
    elif question.accepting:
        yes, no = question.option_for(accepts=True).id, question.option_for(accepts=False).id
        true = [(candidate, yes) for candidate in shuffled if kind is not CLUSTERING or len(candidate.article_ids) > 1]
        false = [(decoy, no) for decoy in _decoys(kind, shuffled, random)]
        known = list(filter(None, chain.from_iterable(zip_longest(true, false))))
    else:
        raise StoryjudgeError("Check items need a first question that is answered with Yes or No.")
    fresh = {item_id(kind, candidate): (candidate, answer) for candidate, answer in known}
    chosen = [fresh[id_] for id_ in fresh if id_ not in taken][:count]
    if not chosen:
        raise StoryjudgeError("The gold has nothing to check with that is not already in the task.")
    return [replace(pool.item(candidate), expected=answer) for candidate, answer in chosen]


def _decoys(kind: Kind, gold: Sequence[Candidate], random: Random) -> list[Candidate]:
    if kind is CLUSTERING:
        trios = zip(gold[::3], gold[1::3], gold[2::3], strict=False)
        return [Candidate(tuple(random.choice(story.article_ids) for story in trio)) for trio in trios]
    decoys = []
    for one, other in zip(gold[::2], gold[1::2], strict=False):
        if kind is PLACES:
            if abs((one.fields.get("lon") or 0) - (other.fields.get("lon") or 0)) > 30:
                point = {name: other.fields.get(name) for name in ("lat", "lon")}
                decoys.append(Candidate(one.article_ids, {**one.fields, **point}))
        elif not kind.titled_by and one.fields != other.fields and set(one.article_ids).isdisjoint(other.article_ids):
            decoys.append(Candidate(one.article_ids, other.fields))
    return decoys
