"""Which names a briefing may print. A detector can take the victim for the attacker."""

from dataclasses import replace

from storyjudge.model.fields import Names
from storyjudge.register.event import Pin
from storyjudge.register.state import State, decision_of
from storyjudge_engine.records import Candidate


def with_names_unconfirmed(state: State, event: Candidate) -> Candidate:
    """One key accepts an event with all its values, which is too little to accuse anyone by."""
    if "set_by" not in event.details:
        return event
    pins = state.get(event.details["id"]).pins
    names = (field.name for field in state.kind.fields if isinstance(field, Names))
    taken_over = {name for name in names if name in pins and _came_with_acceptance(name, pins[name])}
    set_by = {name: person for name, person in event.details["set_by"].items() if name not in taken_over}
    return replace(event, details={**event.details, "set_by": set_by})


def _came_with_acceptance(name: str, pin: Pin) -> bool:
    decision = decision_of(pin.step)
    return decision.status == "accepted" and decision.action != "add" and pin.value == pin.seen.found.fields.get(name)
