"""Scoring ranked lists: key-phrases for each article, and named events or bursts for a whole collection."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import accumulate

from storyjudge.evaluation.detection import FALSE_ALARMS, MISSES, Detections
from storyjudge.kinds import BURSTS, INFOBOX, NAMED_EVENTS, Kind
from storyjudge.measures.similarity import phrase_key, spellings
from storyjudge.measures.tally import Contest, Scoresheet, Tally, by_score, curve
from storyjudge.model.labels import label_key
from storyjudge.model.results import Case, Correction
from storyjudge_engine.records import Candidate


def _precisions(hits: Sequence[bool]) -> list[float]:
    return [found / rank for rank, found in enumerate(accumulate(hits), 1)]


def _discount(rank: int) -> float:
    return 1 / math.log2(rank + 1)


def _gain(grades: Sequence[float], cutoff: int) -> float:
    return sum(grade * _discount(rank) for rank, grade in enumerate(grades[:cutoff], 1))


def _ideal_gain(wanted: int, cutoff: int) -> float:
    return _gain([1] * min(wanted, cutoff), cutoff)


class _Queries:
    """Many ranked lists, each an independent unit."""

    def __init__(self, contest: Contest) -> None:
        self.sheet, self._cutoff = Scoresheet(contest), contest.cutoff
        self._right_at, self._claimed_at = Counter[int](), Counter[int]()

    def add(self, unit: Hashable, grades: Sequence[float], wanted: Sequence[float]) -> None:
        """The grade of each entry of the run's list, and of each that the gold wants."""
        sheet, cutoff, hits = self.sheet, self._cutoff, [grade > 0 for grade in grades]
        sheet.count(unit, "entries", sum(hits), len(hits), len(wanted))
        sheet.observe(unit, "precision_at_k", sum(hits[:cutoff]) / cutoff)
        sheet.observe(unit, "f1_at_k", 2 * sum(hits[:cutoff]) / (cutoff + len(wanted)))
        if wanted:
            sheet.observe(
                unit, "map", sum(p for p, hit in zip(_precisions(hits), hits, strict=True) if hit) / len(wanted)
            )
            sheet.observe(unit, "ndcg_at_k", _gain(grades, cutoff) / _gain(sorted(wanted, reverse=True), cutoff))
        self._right_at.update(rank for rank, hit in enumerate(hits) if hit)
        self._claimed_at.update(range(len(hits)))

    def tally(self, unit_name: str, headline: str, judged: tuple[int, int], note: str) -> Tally:
        sheet, ranks = self.sheet, range(len(self._claimed_at))
        sheet.family("entries", "Whole lists")
        sheet.mean("f1_at_k", f"F1 at {self._cutoff}")
        _report_ranking(sheet, self._cutoff)
        points = curve(
            [self._right_at[at] for at in ranks], [self._claimed_at[at] for at in ranks], sheet.total("entries/wanted")
        )
        return sheet.tally(unit_name, headline, curve=points, judged=judged, notes=[note])


def score_relevance(contest: Contest) -> Tally:
    queries, grades, lists = _Queries(contest), dict[str, dict[str, int]](), dict[str, list[str]]()
    for answer in contest.gold:
        grade = answer.fields.get("grade")
        grades.setdefault(answer.fields["topic"], {})[answer.fields["document"]] = 1 if grade is None else grade
    for at in by_score(contest.found):
        lists.setdefault(contest.found[at].fields["topic"], []).append(contest.found[at].fields["document"])
    for topic, known in grades.items():
        ranked = list(dict.fromkeys(lists.get(topic, [])))
        queries.add(
            topic, [known.get(document, 0) for document in ranked], [grade for grade in known.values() if grade]
        )
        wrong = {
            FALSE_ALARMS: [d for d in ranked[: contest.cutoff] if not known.get(d)],
            MISSES: [d for d in known.keys() - ranked if known[d]],
        }
        for sort, documents in wrong.items():
            for document in sorted(documents):
                queries.sheet.mistake(sort, topic, Case("", f"Topic {topic}", {"": [document]}))
    judged = sum(document in grades.get(topic, ()) for topic, ranked in lists.items() for document in ranked)
    note = "As in trec_eval -c, an unjudged document is not relevant, and a topic that the run lacks scores 0."
    return queries.tally("topics", "map", (judged, len(contest.found)), note)


def score_keyphrases(contest: Contest) -> Tally:
    queries, cutoff = _Queries(contest), contest.cutoff
    sheet = queries.sheet
    lists = {found.article_ids[0]: found.fields["keyphrases"] for found in reversed(contest.found) if found.fields}
    for answer in contest.gold:
        article = answer.article_ids[0]
        ours, theirs = (
            {phrase_key(p): p for p in phrases} for phrases in (lists.get(article, []), answer.fields["keyphrases"])
        )
        queries.add(article, [key in theirs for key in ours], [1] * len(theirs))
        for key in list(ours)[:cutoff]:
            if key not in theirs:
                fix = Correction("Add it to the gold", add=[Candidate((article,), {"keyphrases": [ours[key]]})])
                sheet.mistake(FALSE_ALARMS, article, Case(ours[key], "Only the run has this", {"": [article]}, fix=fix))
        for key in sorted(theirs.keys() - ours.keys()):
            fix = Correction("Remove it from the gold", [replace(answer, fields={"keyphrases": [theirs[key]]})])
            sheet.mistake(MISSES, article, Case(theirs[key], "Only the gold has this", {"": [article]}, fix=fix))
    note = "Phrases match whatever their letter case, punctuation, English articles or plural s."
    return queries.tally("articles", "f1_at_k", (len(lists.keys() & contest.articles()), len(lists)), note)


def _report_ranking(sheet: Scoresheet, cutoff: int) -> None:
    sheet.mean("precision_at_k", f"Precision at {cutoff}", FALSE_ALARMS)
    sheet.mean("map", "Mean average precision")
    sheet.mean("ndcg_at_k", f"nDCG at {cutoff}")


def _ranked_tally(found: Detections, note: str) -> Tally:
    """One list has no independent queries, so the intervals resample its entries with their ranks held."""
    sheet, contest, cutoff = found.sheet, found.contest, found.contest.cutoff
    hits = [at in found.matches for at in found.judged]
    ideal = _ideal_gain(len(contest.gold), cutoff)
    for rank, (at, hit, precision) in enumerate(zip(found.judged, hits, _precisions(hits), strict=True), 1):
        unit = found.unit(contest.gold[found.matches[at]] if hit else contest.found[at])
        if rank <= cutoff:
            sheet.observe(unit, "precision_at_k", hit)
            sheet.add(unit, "ndcg_at_k/n", _discount(rank) * ideal / _ideal_gain(len(hits), cutoff))
            sheet.add(unit, "ndcg_at_k/sum", hit * _discount(rank))
        if hit:
            sheet.observe(unit, "map", precision)
    for answer in found.misses:
        sheet.observe(found.unit(answer), "map", 0)
    _report_ranking(sheet, cutoff)
    sheet.measures[-1] = sheet.measures[-1]._replace(n=min(cutoff, len(hits)))
    return found.tally(found.kind.plural, notes=[f"{note} Unjudged entries are taken out of the ranking."])


def _names(event: Candidate) -> frozenset[Hashable]:
    return frozenset(map(frozenset, spellings([event.fields["name"], *event.fields.get("aliases", [])])))


def _score_fields(found: Detections, *names: str) -> None:
    """The share of matched entries that have each field right, where the gold gives it."""
    for name in names:
        if any(answer.fields.get(name) for answer in found.contest.gold):
            for ours, answer in found.pairs:
                if wanted := answer.fields.get(name):
                    right = label_key(ours.fields.get(name) or "") == label_key(wanted)
                    found.sheet.observe(found.unit(answer), f"{name}_exact", right)
                    if not right:
                        found.disagreement(f"Wrong {name}", ours, answer, name)
            found.sheet.mean(f"{name}_exact", f"{name.capitalize()}: exactly right", f"Wrong {name}")


def score_named_events(contest: Contest) -> Tally:
    events = Detections(NAMED_EVENTS, contest, _names, lambda *_: 1, lambda event: event.fields["name"])
    events.sheet.family("detection", "Named events found", MISSES, FALSE_ALARMS)
    _score_fields(events, "category", "type")
    return _ranked_tally(events, "Events match if a name or an alias has the same words, in any order.")


def _entry_names(entry: Candidate) -> list[Hashable]:
    names = spellings([entry.fields["phrase"], *entry.fields.get("aliases", [])])
    return [(phrase_key(entry.fields["subject"]), name) for name in names]


def score_infoboxes(contest: Contest) -> Tally:
    entries = Detections(
        INFOBOX, contest, _entry_names, lambda *_: 1, lambda e: (e.fields["subject"], e.fields["phrase"])
    )
    entries.sheet.family("detection", "Entries found", MISSES, FALSE_ALARMS)
    _score_fields(entries, "type", "status", "role")
    return entries.tally("entries", notes=["Entries match if they are of one subject, and share a name."])


def score_list(kind: Kind, contest: Contest) -> Tally:
    entries = Detections(kind, contest, lambda entry: [kind.candidate_id(entry)], lambda *_: 1, kind.candidate_id)
    entries.sheet.family("detection", f"{kind.plural.capitalize()} found", MISSES, FALSE_ALARMS)
    return _ranked_tally(entries, "Entries match if they are the same.")


def _terms(burst: Candidate) -> frozenset[Hashable]:
    return spellings(burst.fields["terms"])


def _burst_similarity(found: Candidate, answer: Candidate) -> float:
    for one, other in ((found, answer), (answer, found)):
        start, end = one.fields.get("start"), other.fields.get("end")
        if start and end and start[:10] > end[:10]:
            return 0
    share = len(_terms(found) & _terms(answer)) / min(len(_terms(found)), len(_terms(answer)))
    return share if share >= 0.5 else 0


def score_bursts(contest: Contest) -> Tally:
    bursts = Detections(BURSTS, contest, _terms, _burst_similarity, BURSTS.candidate_id)
    bursts.sheet.family("detection", "Bursts found", MISSES, FALSE_ALARMS)
    return _ranked_tally(bursts, "Bursts match if their days overlap and they share half the terms of the shorter.")
