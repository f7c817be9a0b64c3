"""Adds up victims without counting anyone twice."""

from collections.abc import Sequence

from storyjudge_engine.detectors.events.extraction import Mention
from storyjudge_engine.detectors.events.taxonomy import PEOPLE

_AND = len(", and ")


def total(mentions: Sequence[Mention]) -> int:
    """The victims of one sentence. A class adds nothing to a wider one that could hold it.

    Phrases of one class add up only when they or their clauses are joined, or when one says "others".
    """
    distinct = list({mention.phrase: mention for mention in mentions if mention.number}.values())
    if tolls := [mention.number or 0 for mention in distinct if "toll" in mention.marks]:
        return tolls[0]
    return sum(mention.number or 0 for mention in distinct if not any(_holds(other, mention) for other in distinct))


def _holds(whole: Mention, part: Mention) -> bool:
    if whole is part or (whole.start, whole.end) == (part.start, part.end):
        return False
    if "further" in whole.marks or "further" in part.marks:
        return False
    if 0 < max(part.start - whole.end, whole.start - part.end) <= _AND and "definite" not in whole.marks + part.marks:
        return False  # "One guard was killed and two drivers died" tells of three.
    is_related = PEOPLE.is_a(part.concept, whole.concept) or (part.concept == "person" and part.number == 1)
    if is_related and whole.number == part.number and whole.phrase > part.phrase:
        # Of two phrases that could hold each other, the first stays.
        return not (PEOPLE.is_a(whole.concept, part.concept) or whole.number == 1)
    return is_related and (whole.number or 0) >= (part.number or 0)


def total_across(sentences: Sequence[Sequence[Mention]]) -> int:
    """The victims of several sentences, which mostly repeat each other: the most that each class reaches."""
    most: dict[str, int] = {}
    for mentions in sentences:
        for concept in {mention.concept for mention in mentions}:
            most[concept] = max(most.get(concept, 0), total([one for one in mentions if one.concept == concept]))

    def within(concept: str) -> int:
        narrower = (child for child, parent in PEOPLE.parents.items() if parent == concept and child in reached)
        return max(most.get(concept, 0), sum(map(within, narrower)))

    reached = {wider for concept in most for wider in (concept, *PEOPLE.ancestors(concept))}
    return max([within("person"), *map(total, sentences)])
