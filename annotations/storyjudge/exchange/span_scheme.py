"""The scheme that holds the spans of other tools' files, when they have several labels."""

from collections.abc import Iterable
from typing import Any

from storyjudge.kinds.base import Kind
from storyjudge.kinds.scheme import scheme_kind
from storyjudge.model.choice_fields import usual_label
from storyjudge.model.labels import label_key
from storyjudge.model.schemes import Scheme
from storyjudge.store.schemes import SchemeStore
from storyjudge_engine.errors import StoryjudgeError

NAME = "labelled spans"  # One for all files, so that a run can be scored against a gold.


def span_kind(schemes: SchemeStore, labels: Iterable[str]) -> Kind:
    """At its next version, if some of the labels are new."""
    earlier = schemes.versions(NAME)
    data: dict[str, Any] = (
        earlier[-1].to_data()
        if earlier
        else {"name": NAME, "unit": "span", "field": [{"name": "type", "type": "choice"}]}
    )
    if data["unit"] != "span" or data["field"][0]["type"] != "choice":
        raise StoryjudgeError(f"The project's scheme {NAME!r} cannot hold these spans. Take one label (--part).")
    known = {label_key(label): label for label in data["field"][0].get("labels", [])}
    new = {key: label for label in sorted(labels) if (key := label_key(usual_label(label))) not in known}
    if not new:
        return schemes.kind(NAME)
    data["field"][0]["labels"] = [*known.values(), *new.values()]
    return scheme_kind(Scheme.from_data(data).following(earlier))
