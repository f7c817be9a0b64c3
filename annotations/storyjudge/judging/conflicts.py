"""Where one judge said different things in different copies of a file. Neither counts until someone chooses."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from storyjudge.judging.model import Answer, Item, Judgment
from storyjudge.judging.partition import Partition


class Conflict(NamedTuple):
    item: str
    judge: str
    adjudicated: bool
    choices: list[Judgment]

    @classmethod
    def of(cls, rivals: list[Judgment]) -> "Conflict":
        return cls(rivals[0].item, rivals[0].judge, bool(rivals[0].adjudicated), rivals)


def _earlier_steps(history: Iterable[Judgment]) -> dict[str, list[str]]:
    """For each step of a grouping, those that it came straight after. Format 1 did not record that."""
    earlier: dict[str, list[str]] = {}
    unrecorded: list[str] = []
    for row in history:
        if row.item not in earlier:
            earlier[row.item] = row.answer.get("after", unrecorded)
            if "after" not in row.answer:
                unrecorded = [row.item]
    return earlier


def last_steps(history: Iterable[Judgment]) -> list[str]:
    """The steps that none came after: one for each copy that the judge worked in."""
    earlier = _earlier_steps(history)
    return sorted(earlier.keys() - {step for steps in earlier.values() for step in steps})


def _known_together(step: str, earlier: dict[str, list[str]]) -> set[str]:
    """The steps that led to this one, and those that were taken in knowledge of it."""
    before, after = {step}, {step}
    for other in reversed(earlier):
        if other in before:
            before.update(earlier[other])
    for other, steps in earlier.items():
        if not after.isdisjoint(steps):
            after.add(other)
    return before | after


def _claims(items: Sequence[Item], step: Judgment, steps: Sequence[Judgment]) -> Iterator[tuple[str, str, bool]]:
    """The pairs of articles that a step put together (True) or apart."""
    action, articles = step.answer["do"], step.answer["articles"]
    if action in ("same", "different", "merge", "move", "split"):
        yield from ((articles[0], other, action != "different") for other in articles[1:])
    if action in ("move", "split"):
        partition = Partition(items, steps[: steps.index(step)])
        known = len(partition.apart)
        partition.apply(step.answer)
        yield from ((one, other, False) for one, other in partition.apart[known:])


def grouping_conflicts(items: Sequence[Item], history: Sequence[Judgment], steps: list[Judgment]) -> list[Conflict]:
    """The pairs on which one judge's standing steps in one copy are overturned by their steps in another."""
    earlier = _earlier_steps(history)
    if len(last_steps(history)) < 2 and all(len(before) < 2 for before in earlier.values()):
        return []
    steps = [step for step in steps if step.status == "answered"]
    merged, settled, found = Partition(items, steps), {step.answer.get("settles") for step in steps}, []
    for step in steps:
        known = _known_together(step.item, earlier)
        own_steps = [other for other in steps if other.item in known]
        if len(own_steps) == len(steps):
            continue
        for one, other, together in _claims(items, step, own_steps):
            name = "+".join([step.item[:8], *sorted((one, other))])
            if merged.together(one, other) == together or name in settled:
                continue
            if Partition(items, own_steps).together(one, other) == together:
                choices = [step._replace(answer=_settling(name, one, other, same, merged)) for same in (True, False)]
                found.append(Conflict(name, step.judge, False, choices))
    return found


def _settling(name: str, one: str, other: str, same: bool, partition: Partition) -> Answer:
    """The step that would settle a conflict one way."""
    said = {"settles": name, "pair": [one, other], "same": same}
    if partition.together(one, other) == same:
        return said | {"do": "same" if same else "different", "articles": [one, other]}
    return said | ({"do": "move", "articles": [one, other]} if same else {"do": "split", "articles": [other]})
