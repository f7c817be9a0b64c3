"""The register's steps and values, in words."""

from storyjudge.kinds.base import Kind
from storyjudge.model.fields import POINT, Record, is_blank
from storyjudge.model.judgments import Judgment
from storyjudge.model.wording import counted
from storyjudge.register.event import PARENT, STATUS
from storyjudge.register.state import State, decision_of

_STATUSES = {"accepted": "Accepted", "rejected": "Rejected", "proposed": "Put back in the inbox"}


def step_number(step: Judgment) -> str:
    """By which a person names it. The start of its id is only the time."""
    return "S" + step.id[-6:].upper()


def values_in_words(kind: Kind, values: Record) -> str:
    """A point goes without saying beside the name of its place."""
    hidden = {part.name for part in POINT} if "place" in values else set()
    fields = (field for field in kind.fields if field.name in values and field.name not in hidden)
    said = [f"{field.label.lower()} {kind.in_brief(field, values[field.name]) or 'none'}" for field in fields]
    said += [f"it {values[STATUS]}"] if STATUS in values else []
    said += [f"parent {values[PARENT] or 'none'}"] if PARENT in values else []
    return ", ".join(said)


def step_in_words(state: State, step: Judgment) -> str:
    decision = decision_of(step)
    others, articles = ", ".join(decision.others), counted(len(decision.articles), "article")
    if decision.action == "undo":
        undone = state.steps.get(decision.others[0])
        return f"Undid: {step_in_words(state, undone)}" if undone else "Undid a step"
    if decision.action == "add":
        filled = {name: value for name, value in step.answer.values.items() if not is_blank(value)}
        return f"Entered by hand: {values_in_words(state.kind, filled)}"
    if decision.action == "set":
        return _setting_in_words(state, step)
    return {
        "merge": f"Merged {others} into {decision.event}",
        "apart": f"Kept {decision.event} apart from {others}",
        "split": f"Split {articles} off {decision.event}, as {others}",
        "attach": f"Added {articles}",
        "detach": f"Took out {articles}",
    }[decision.action]


def _setting_in_words(state: State, step: Judgment) -> str:
    decision, values = decision_of(step), step.answer.values
    said = [_STATUSES[decision.status]] if decision.status else []
    if decision.status and (seen := state.proposals.get(step.item)):  # Accepting confirms all the rest.
        differing = (name for name in values if (values[name] or None) != (seen.found.fields.get(name) or None))
        values = {one: values[one] for name in differing for one in state.kind.going_with(name) if one in values}
    if values:
        said.append(f"Set {values_in_words(state.kind, values)}")
    if decision.parent is not None:
        said.append(f"Made it part of {decision.parent}" if decision.parent else "Took its parent away")
    return ". ".join(said)
