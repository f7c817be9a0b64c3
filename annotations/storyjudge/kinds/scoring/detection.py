"""Aligning a run's candidates with a gold's, and counting hits and misses."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import Any

from storyjudge.kinds.base import Kind
from storyjudge.kinds.spans import same_span
from storyjudge.measures.alignment import align
from storyjudge.measures.scoresheet import Scoresheet, curve
from storyjudge.measures.tally import Contest, Tally, by_score
from storyjudge.model.fields import Field
from storyjudge.model.labels import label_key
from storyjudge.model.results import Case, Correction
from storyjudge_engine.records import Candidate

MISSES, FALSE_ALARMS = "Misses", "False alarms"
NOTHING = Candidate(())  # Stands in for what the run missed.


class Detections:
    """A candidate that the gold does not speak for is unjudged: it counts neither as right nor as wrong."""

    def __init__(
        self,
        kind: Kind,
        contest: Contest,
        keys: Callable[[Candidate], Iterable[Hashable]],
        similarity: Callable[[Candidate, Candidate], float],
        unit: Callable[[Candidate], Hashable] = lambda candidate: min(candidate.article_ids, default=""),
    ) -> None:
        self.kind, self.contest, self.unit, self.sheet = kind, contest, unit, Scoresheet(contest)
        self.matches = align(contest.found, contest.gold, keys, similarity)
        speaks_for = self._scope()
        self.judged = [at for at, found in enumerate(contest.found) if at in self.matches or speaks_for(found)]
        self.pairs = [(contest.found[ours], contest.gold[theirs]) for ours, theirs in self.matches.items()]
        self.false_alarms = [contest.found[at] for at in self.judged if at not in self.matches]
        matched = set(self.matches.values())
        self.misses = [answer for at, answer in enumerate(contest.gold) if at not in matched]
        self.count("detection", lambda found, answer: True)
        for found in self.false_alarms:
            fix = Correction("Add it to the gold", add=[replace(found, score=None)])
            self.sheet.mistake(FALSE_ALARMS, unit(found), self.case(found, "Only the run has this", fix))
        for answer in self.misses:
            fix = Correction("Remove it from the gold", remove=[answer])
            self.sheet.mistake(MISSES, unit(answer), self.case(answer, "Only the gold has this", fix))

    def _scope(self) -> Callable[[Candidate], bool]:
        coverage = self.contest.coverage
        if coverage.judged is not None:
            seen, read = set(coverage.judged), set(coverage.articles)
            return lambda found: self.kind.candidate_id(found) in seen or not read.isdisjoint(found.article_ids)
        articles = self.contest.articles()
        # A plain list of names or bursts is about the whole collection.
        whole = not articles or (self.kind.is_ranking and not coverage.articles)
        return lambda found: whole or not articles.isdisjoint(found.article_ids)

    def count(self, family: str, right: Callable[[Candidate, Candidate], bool]) -> None:
        for found, answer in self.pairs:
            self.sheet.count(self.unit(answer), family, right(found, answer), 1, 1)
        for found in self.false_alarms:
            self.sheet.count(self.unit(found), family, 0, 1, 0)
        for answer in self.misses:
            self.sheet.count(self.unit(answer), family, 0, 0, 1)

    def report_found(self, label: str = "") -> None:
        self.sheet.family("detection", label or f"{self.kind.plural.capitalize()} found", MISSES, FALSE_ALARMS)

    def labelled(self, field: Field | None = None) -> list[tuple[Candidate, Candidate]]:
        """Each answer of the gold that labels this field, after what the run has for it."""
        pairs = [*self.pairs, *((NOTHING, answer) for answer in self.misses)]
        return [(found, answer) for found, answer in pairs if field is None or field.name in answer.fields]

    def score_spans(self) -> None:
        self.count("exact_span", same_span)
        for found, answer in self.pairs:
            if not same_span(found, answer):
                self.disagreement("Other span", found, answer, "surface", "start", "end")
        self.report_found("Span overlaps")
        self.sheet.family("exact_span", "Span is exact", MISSES, FALSE_ALARMS, "Other span")

    def score_matched(self, *names: str) -> None:
        """The share of matched candidates that have each of these fields right, where the gold gives it."""
        for name in names:
            if not any(answer.fields.get(name) for answer in self.contest.gold):
                continue
            for found, answer in self.pairs:
                if wanted := answer.fields.get(name):
                    right = label_key(found.fields.get(name) or "") == label_key(wanted)
                    self.sheet.observe(self.unit(answer), f"{name}_exact", right)
                    if not right:
                        self.disagreement(f"Wrong {name}", found, answer, name)
            self.sheet.mean(f"{name}_exact", f"{name.capitalize()}: exactly right", f"Wrong {name}")

    def case(self, candidate: Candidate, says: str, fix: Correction | None) -> Case:
        detail = f"{says}\n{self.kind.in_words(candidate.fields)}".strip()
        marks = self.kind.evidence(candidate)
        return Case(self.kind.title(candidate.fields), detail, {"": candidate.article_ids}, marks, fix)

    def disagreement(self, sort: str, found: Candidate, answer: Candidate, *names: str) -> None:
        """Record that an aligned pair differs in these fields. A miss is on record already."""
        if found is NOTHING:
            return
        fields = [field for field in self.kind.fields if field.name in names]
        run, gold = (
            ", ".join(f.show(side.fields.get(f.name)) or "nothing" for f in fields) for side in (found, answer)
        )
        mended = replace(answer, fields={**answer.fields, **{name: found.fields.get(name) for name in names}})
        fix = Correction("Take the run's value", [answer], [mended])
        self.sheet.mistake(sort, self.unit(answer), self.case(answer, f"The run says {run}; the gold says {gold}", fix))

    def tally(self, unit_name: str, headline: str = "detection.f1", **more: Any) -> Tally:
        judged = set(self.judged)
        hits = [at in self.matches for at in by_score(self.contest.found) if at in judged]
        points = curve(hits, [1] * len(hits), len(self.contest.gold))
        return self.sheet.tally(
            unit_name, headline, curve=points, judged=(len(judged), len(self.contest.found)), **more
        )
