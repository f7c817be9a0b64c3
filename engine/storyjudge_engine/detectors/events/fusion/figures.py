"""The figures that each article gives for a count."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from storyjudge_engine.detectors.events.extraction import TITLE, Mention
from storyjudge_engine.detectors.events.extractor import Report
from storyjudge_engine.detectors.events.fusion.arithmetic import total, total_across
from storyjudge_engine.detectors.events.fusion.evidence import prominence

_DOUBTS = {"past": 0.3, "dated": 0.5, "guess": 0.7, "definite": 0.7, "named": 0.6, "denied": 0.5}
_OWN_WAYS = ("stated", "summed", "rest")


class Figure(NamedTuple):
    report: int  # Its article's place in the story.
    value: int
    way: str  # "stated" in one sentence, "summed" over several, or the "rest" of those hit, less the dead; or inferred.
    mentions: list[Mention]

    @property
    def weight(self) -> float:
        return max(map(weight, self.mentions)) * (1 if self.way in ("stated", "rest") else 0.5)


def weight(mention: Mention) -> float:
    """How far a mention is to be believed, and to be about the article's own event."""
    value = mention.reliability * prominence(mention.sentence)
    for mark in mention.marks:
        value *= _DOUBTS.get(mark, 1)
    return value


def by_sentence(report: Report, *roles: str) -> list[list[Mention]]:
    sentences = defaultdict(list)
    for mention in report.extraction.mentions:
        if mention.role in roles and mention.number is not None:
            sentences[mention.sentence].append(mention)
    return list(sentences.values())


def figures(reports: Sequence[Report], slot: str, killed: int = 0) -> list[Figure]:
    return [figure for place, report in enumerate(reports) for figure in _figures(place, report, slot, killed)]


def _figures(place: int, report: Report, slot: str, killed: int) -> Iterator[Figure]:
    sentences = by_sentence(report, slot)
    stated = [Figure(place, total(mentions), "stated", mentions) for mentions in sentences]
    yield from stated
    if len(sentences) > 1 and (summed := total_across(sentences)) > max(figure.value for figure in stated):
        yield Figure(place, summed, "summed", [mention for mentions in sentences for mention in mentions])
    yield from _inferred(place, report, slot, stated)
    if slot != "injured":
        return
    for mentions in by_sentence(report, "hit"):
        # "Five shot, one dead" leaves four, but "one dead, four others shot" is four already.
        is_apart = any("further" in mention.marks for mention in mentions)
        yield Figure(place, max(total(mentions) - (0 if is_apart else killed), 0), "rest", mentions)
    harmed = by_sentence(report, "hit", "injured")
    known = {figure.value for figure in stated} | {total(mentions) - killed for mentions in harmed}
    if len(harmed) > 1 and (summed := total_across(harmed)) not in known:
        yield Figure(place, summed, "summed", [mention for mentions in harmed for mention in mentions])


def _inferred(place: int, report: Report, slot: str, stated: Sequence[Figure]) -> Iterator[Figure]:
    """Totals that no sentence gives. They are offered to the learned fusion, and are no article's own figure."""
    cues = {(signal.name, signal.sentence) for signal in report.extraction.signals}
    for figure in stated:
        if ordinal := max(mention.ordinal for mention in figure.mentions):
            yield Figure(place, ordinal, "ordinal", figure.mentions)
    if not (in_text := [figure for figure in stated if figure.value and figure.mentions[0].sentence != TITLE]):
        return
    first = in_text[0]
    if slot == "killed" and any(name == "suicide" for name, _ in cues):
        yield Figure(place, first.value + 1, "with killer", first.mentions)
    further = (
        figure
        for figure in in_text[1:]
        if ("addition", figure.mentions[0].sentence) in cues or "further" in figure.mentions[0].marks
    )
    if added := next(further, None):
        yield Figure(place, first.value + added.value, "added", first.mentions + added.mentions)


def each_articles_own(found: Sequence[Figure]) -> list[Figure]:
    """For each article, the figure that its sentences support most."""
    found = [figure for figure in found if figure.way in _OWN_WAYS]
    support: defaultdict[tuple[int, int], float] = defaultdict(float)
    for figure in found:
        support[figure.report, figure.value] += figure.weight
    best: dict[int, Figure] = {}
    for figure in sorted(found, key=lambda one: (-support[one.report, one.value], -one.value)):
        best.setdefault(figure.report, figure)
    return [best[place] for place in sorted(best)]
