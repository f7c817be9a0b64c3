"""Bursts: terms that were suddenly common together."""

from collections.abc import Hashable, Sequence
from random import Random
from types import MappingProxyType

from storyjudge.kinds.base import Kind
from storyjudge.measures.similarity import spellings
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.fields import Date, Phrases, Record
from storyjudge.model.items import Item
from storyjudge.model.query import MAX_CHARACTERS, quoted
from storyjudge_engine.records import Candidate

_MOST_TERMS = 12


class Bursts(Kind):
    name, noun, plural = "bursts", "burst", "bursts"
    description = "Words that suddenly occur together in the news, with their dates."
    signature = ("terms", "start", "end")
    fields = (Phrases("terms", "Terms", required=True), Date("start", "From"), Date("end", "To"))
    columns = MappingProxyType({"start": 16, "Articles": 6, "Sources": 6, "Score": 6})
    has_timeline = has_coverage_chart = has_cutoff = True
    ways, ways_without_runs = ("verdict", "form"), ("form",)
    question = "Do these terms and dates match a real event?"

    def title(self, record: Record) -> str:
        return self.fields[0].show(record.get("terms"))

    def summary(self, record: Record) -> str:
        return self.title(record)

    def period(self, candidate: Candidate) -> tuple[str, str] | None:
        days = [day for name in ("start", "end") if (day := candidate.fields.get(name))]
        return (days[0], days[-1]) if days else None

    def term_searches(self, candidate: Candidate) -> dict[str, str]:
        searches = {term: one for term in candidate.fields["terms"][:_MOST_TERMS] for one in quoted([term])}
        phrases = list(searches.values())
        pairs = (f"{one} ({' OR '.join(phrases[at:])})" for at, one in enumerate(phrases[:-1], 1))
        together = " OR ".join(pairs)
        return ({"Any two together": together} if 0 < len(together) <= MAX_CHARACTERS else {}) | searches

    def decoys(self, true: Sequence[Candidate], real: Sequence[Item], random: Random) -> list[Candidate]:
        return []  # Terms put to other articles would still match a real event.

    def subjects(self, candidate: Candidate) -> Sequence[str]:
        return [f"{candidate.article_ids}{candidate.fields.get('start')}{self.title(candidate.fields)}"]

    def score(self, contest: Contest) -> Tally:
        from storyjudge.kinds.scoring.detection import Detections
        from storyjudge.kinds.scoring.rankings import ranked_tally

        bursts = Detections(self, contest, _terms, _similarity, self.candidate_id)
        bursts.report_found()
        return ranked_tally(bursts, "Bursts match if their days overlap and they share half the terms of the shorter.")


def _terms(burst: Candidate) -> frozenset[Hashable]:
    return spellings(burst.fields["terms"])


def _similarity(found: Candidate, answer: Candidate) -> float:
    for one, other in ((found, answer), (answer, found)):
        start, end = one.fields.get("start"), other.fields.get("end")
        if start and end and start[:10] > end[:10]:
            return 0
    share = len(_terms(found) & _terms(answer)) / min(len(_terms(found)), len(_terms(answer)))
    return share if share >= 0.5 else 0


BURSTS = Bursts()
