"""Check items, whose answers a gold already knows. A judge must not be able to tell them from the rest."""

import math
from collections.abc import Iterator, Sequence
from itertools import cycle
from random import Random

from storyjudge.kinds.base import Kind
from storyjudge.model.coverage import Gold
from storyjudge.model.fields import is_blank
from storyjudge.model.items import Item
from storyjudge.model.questions import Question
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate

_MOST_CONSIDERED = 2000


Known = Sequence[Sequence[tuple[Candidate, str]]]  # Some sorts of candidate, each with the id of its right answer.

NOTHING_TO_CHECK_WITH = (
    "The gold has nothing to check with that is not already in the task, and that would not stand out from its "
    "items. Use a gold of articles that the runs have covered."
)


def known_verdicts(
    kind: Kind,
    question: Question,
    gold: Sequence[Candidate],
    real: Sequence[Item],
    runs: Sequence[Sequence[Candidate]],
    random: Random,
) -> Known:
    """For yes or no, there are decoys too, so that always saying yes does not pass."""
    shuffled = random.sample(list(gold), min(len(gold), _MOST_CONSIDERED))
    if kind.is_label:
        return [[(candidate, question.option(candidate.fields["label"]).id) for candidate in shuffled]]
    if not question.accepting:
        raise StoryjudgeError("Check items need a first question that is answered with Yes or No.")
    true = list(_like_real_ones(kind, shuffled, real, runs))
    yes, no = question.option_for(accepts=True).id, question.option_for(accepts=False).id
    decoys = kind.decoys(shuffled if kind.has_members else true, real, random)
    return [[(candidate, yes) for candidate in true], [(decoy, no) for decoy in decoys]]


def look_alikes(
    kind: Kind, known: Known, count: int, real: Sequence[Item], random: Random
) -> list[tuple[Candidate, str]]:
    """From each sort in turn. Each takes after a real item, so that together they vary as the real ones do."""
    taken = {item.id for item in real}
    by_id = [{kind.item_id(candidate): (candidate, answer) for candidate, answer in sort} for sort in known]
    if not real:
        return [pair for sort in by_id for pair in sort.values()][:count]
    chosen: list[tuple[Candidate, str]] = []
    for sort in cycle(by_id):
        if len(chosen) == count or all(taken.issuperset(other) for other in by_id):
            break
        if free := [id_ for id_ in sort if id_ not in taken]:
            model = random.choice(real)
            id_ = min(free, key=lambda id_: _unlikeness(sort[id_][0], model))
            taken.add(id_)
            chosen.append(sort[id_])
    return chosen


def answers_by_article(gold: Gold, count: int, real: Sequence[Item], random: Random) -> dict[str, list[Candidate]]:
    """Some articles that the task does not have, each with all that the gold has for it."""
    answers: dict[str, list[Candidate]] = {article: [] for article in gold.coverage.articles}
    for answer in gold.candidates:
        for article in answer.article_ids:
            answers.setdefault(article, []).append(answer)
    free = sorted(answers.keys() - {article for item in real for article in item.article_ids})
    return {article: answers[article] for article in random.sample(free, min(count, len(free)))}


def _filled(claim: Candidate | Item) -> frozenset[str]:
    return frozenset(name for name, value in claim.fields.items() if not is_blank(value))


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
        if kind.has_members and len(answer.article_ids) < least:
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
