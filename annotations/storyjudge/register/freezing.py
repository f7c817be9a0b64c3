"""The register as a gold."""

from collections import Counter
from dataclasses import replace

from storyjudge.model.coverage import Coverage, Gold
from storyjudge.model.provenance import Provenance
from storyjudge.model.wording import counted
from storyjudge.register.event import STATUS, Event
from storyjudge.register.state import State
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate


def frozen(state: State, task_name: str) -> tuple[Gold, Provenance]:
    """The accepted events. It says of the rejected ones' articles that they hold no other, and nothing of the rest."""
    events = state.events()
    accepted, rejected, waiting = (
        [one for one in events if one.status == s] for s in ("accepted", "rejected", "proposed")
    )
    if not accepted:
        raise StoryjudgeError("Nobody has accepted an event of the register yet, so there is nothing to freeze.")
    unchecked = {article for event in waiting for article in event.articles}
    read = {article for event in (*accepted, *rejected) for article in _checked(event)} - unchecked
    basis = []
    if waiting:
        basis.append(f"It leaves out {counted(len(waiting), 'event')} that nobody has checked.")
    if later := sum(len(event.articles) - len(_checked(event)) for event in accepted):
        basis.append(
            f"It leaves out {counted(later, 'article')} that joined an event after a person last looked at it."
        )
    judges = Counter(event.pins[STATUS].step.judge for event in (*accepted, *rejected))
    made = Provenance(task=task_name, way="register", rule="last decision", proposals=True, judges=judges, basis=basis)
    return Gold([_answer(state, event) for event in accepted], Coverage(sorted(read))), made


def _checked(event: Event) -> tuple[str, ...]:
    return tuple(article for article in event.articles if article in event.checked_articles)


def _answer(state: State, event: Event) -> Candidate:
    """A value that no person has confirmed is left out, which means not labelled."""
    found = state.candidate(event)
    details = {name: found.details[name] for name in ("id", "parent") if name in found.details}
    values = {name: pin.value for name, pin in event.confirmed().items()}
    return replace(found, article_ids=_checked(event), fields=values, score=None, details=details)
