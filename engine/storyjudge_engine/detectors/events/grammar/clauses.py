"""Cuts a sentence where it turns from one incident to another."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple


class Link(NamedTuple):
    """A word that may open a clause."""

    start: int
    end: int
    kind: str  # A list of the pack's [clauses].


class Fact(NamedTuple):
    """A word for a type, or victims with their trigger."""

    start: int
    end: int
    what: str  # "type", or the victims' role.


def clause_openers(links: Sequence[Link], facts: Sequence[Fact]) -> list[Link]:
    """The links that start a new clause. "Five dead after bus crash" is one, as its toll needs its type."""
    openers: list[Link] = []
    for link, following in zip_longest(links, links[1:]):
        if any(fact.start < link.start < fact.end for fact in facts):
            continue
        start = openers[-1].start if openers else 0
        before = {fact.what for fact in facts if start <= fact.start < link.start}
        after = {fact.what for fact in facts if fact.start >= link.start}
        if link.kind == "recall":
            opens = bool(after)
        elif link.kind == "apart":
            opens = "type" in before & after
        else:
            # Of several weak links between two reports, the last one parts them.
            is_last = not following or any(link.start <= fact.start < following.start for fact in facts)
            opens = is_last and "type" in before & after and len(before & after) > 1
        if opens:
            openers.append(link)
    return openers
