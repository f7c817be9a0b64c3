"""Where one judge's steps of grouping in different copies of a file contradict each other."""

from collections.abc import Iterable, Iterator, Sequence

from storyjudge.kinds.ways.partition import Partition
from storyjudge.model.answers import Answer, Step
from storyjudge.model.items import Item
from storyjudge.model.judgments import Conflict, Judgment

Earlier = dict[str, tuple[str, ...]]  # For each step, those that it came straight after.


def _earlier_steps(history: Iterable[Judgment]) -> Earlier:
    earlier: Earlier = {}
    unrecorded: tuple[str, ...] = ()
    for row in history:
        if row.item not in earlier:
            after = row.answer.step.after if row.answer.step else None
            earlier[row.item] = unrecorded if after is None else after
            if after is None:
                unrecorded = (row.item,)
    return earlier


def last_steps(history: Iterable[Judgment]) -> tuple[str, ...]:
    """The steps that none came after: one for each copy that the judge worked in."""
    earlier = _earlier_steps(history)
    return tuple(sorted(earlier.keys() - {step for steps in earlier.values() for step in steps}))


def _known_together(step: str, earlier: Earlier) -> set[str]:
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
    assert step.answer.step
    action, articles = step.answer.step.action, step.answer.step.articles
    if action in ("same", "different", "merge", "move", "split"):
        yield from ((articles[0], other, action != "different") for other in articles[1:])
    if action in ("move", "split"):
        partition = Partition(items, steps[: steps.index(step)])
        known = len(partition.apart)
        partition.apply(step.answer.step)
        yield from ((one, other, False) for one, other in partition.apart[known:])


def grouping_conflicts(items: Sequence[Item], history: Sequence[Judgment], steps: list[Judgment]) -> list[Conflict]:
    """The pairs on which one judge's standing steps in one copy are overturned by their steps in another."""
    earlier = _earlier_steps(history)
    if len(last_steps(history)) < 2 and all(len(before) < 2 for before in earlier.values()):
        return []
    steps = [step for step in steps if step.status == "answered"]
    merged, settled, found = Partition(items, steps), {row.answer.step.settles for row in steps if row.answer.step}, []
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
    articles: tuple[str, ...] = one, other
    if partition.together(one, other) == same:
        action = "same" if same else "different"
    else:
        action, articles = ("move", articles) if same else ("split", (other,))
    return Answer(step=Step(action, articles, settles=name, pair=(one, other), same=same))
