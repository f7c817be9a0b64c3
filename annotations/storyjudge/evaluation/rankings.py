"""Scoring ranked lists: key-phrases for each article, and named events or bursts for a whole collection."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import accumulate

from storyjudge.evaluation.detection import FALSE_ALARMS, MISSES, Detections
from storyjudge.evaluation.similarity import phrase_key, spellings
from storyjudge.evaluation.tally import Contest, Ledger, Tally, curve
from storyjudge.formats.labels import label_key
from storyjudge.kinds import BURSTS, LEXICON, NAMED_EVENTS
from storyjudge.reports.tables import Case, Correction
from storyjudge_engine.records import Candidate


def _precisions(hits: Sequence[bool]) -> list[float]:
    return [found / rank for rank, found in enumerate(accumulate(hits), 1)]


def _discount(rank: int) -> float:
    return 1 / math.log2(rank + 1)


def _ideal_gain(wanted: int, cutoff: int) -> float:
    return sum(map(_discount, range(1, min(wanted, cutoff) + 1)))


def score_keyphrases(contest: Contest) -> Tally:
    ledger, cutoff = Ledger(contest), contest.cutoff
    lists = {found.article_ids[0]: found.fields["keyphrases"] for found in reversed(contest.found) if found.fields}
    right_at, claimed_at = [0] * 100, [0] * 100
    for answer in contest.gold:
        article = answer.article_ids[0]
        ours, theirs = (
            {phrase_key(p): p for p in phrases} for phrases in (lists.get(article, []), answer.fields["keyphrases"])
        )
        hits = [key in theirs for key in ours]
        top = sum(hits[:cutoff])
        ledger.count(article, "phrases", sum(hits), len(ours), len(theirs))
        ledger.observe(article, "precision_at_k", top / cutoff)
        ledger.observe(article, "f1_at_k", 2 * top / (cutoff + len(theirs)))
        if theirs:
            ledger.observe(
                article, "map", sum(p for p, hit in zip(_precisions(hits), hits, strict=True) if hit) / len(theirs)
            )
            gain = sum(_discount(rank) for rank, hit in enumerate(hits[:cutoff], 1) if hit)
            ledger.observe(article, "ndcg_at_k", gain / _ideal_gain(len(theirs), cutoff))
        for rank, hit in enumerate(hits[: len(right_at)]):
            right_at[rank] += hit
            claimed_at[rank] += 1
        for key in list(ours)[:cutoff]:
            if key not in theirs:
                fix = Correction("Add it to the gold", add=[Candidate((article,), {"keyphrases": [ours[key]]})])
                ledger.mistake(
                    FALSE_ALARMS, article, Case(ours[key], "Only the run has this", {"": [article]}, fix=fix)
                )
        for key in theirs.keys() - ours.keys():
            fix = Correction("Remove it from the gold", [replace(answer, fields={"keyphrases": [theirs[key]]})])
            ledger.mistake(MISSES, article, Case(theirs[key], "Only the gold has this", {"": [article]}, fix=fix))
    ledger.family("phrases", "All phrases")
    ledger.mean("f1_at_k", f"F1 at {cutoff}")
    _report_ranking(ledger, cutoff)
    return ledger.tally(
        "articles",
        "f1_at_k",
        curve=curve(right_at, claimed_at, ledger.total("phrases/wanted")),
        judged=(len(lists.keys() & contest.articles()), len(lists)),
        notes=["Phrases match whatever their letter case, punctuation, English articles or plural s."],
    )


def _report_ranking(ledger: Ledger, cutoff: int) -> None:
    ledger.mean("precision_at_k", f"Precision at {cutoff}", FALSE_ALARMS)
    ledger.mean("map", "Mean average precision")
    ledger.mean("ndcg_at_k", f"nDCG at {cutoff}")


def _ranked_tally(found: Detections, note: str) -> Tally:
    """One list has no independent queries, so the intervals resample its entries with their ranks held."""
    ledger, contest, cutoff = found.ledger, found.contest, found.contest.cutoff
    hits = [at in found.matches for at in found.judged]
    ideal = _ideal_gain(len(contest.gold), cutoff)
    for rank, (at, hit, precision) in enumerate(zip(found.judged, hits, _precisions(hits), strict=True), 1):
        unit = found.unit(contest.gold[found.matches[at]] if hit else contest.found[at])
        if rank <= cutoff:
            ledger.observe(unit, "precision_at_k", hit)
            ledger.add(unit, "ndcg_at_k/n", _discount(rank) * ideal / _ideal_gain(len(hits), cutoff))
            ledger.add(unit, "ndcg_at_k/sum", hit * _discount(rank))
        if hit:
            ledger.observe(unit, "map", precision)
    for answer in found.misses:
        ledger.observe(found.unit(answer), "map", 0)
    _report_ranking(ledger, cutoff)
    ledger.measures[-1] = ledger.measures[-1]._replace(n=min(cutoff, len(hits)))
    return found.tally(found.kind.plural, notes=[f"{note} Unjudged entries are taken out of the ranking."])


def _names(event: Candidate) -> frozenset[Hashable]:
    return frozenset(map(frozenset, spellings([event.fields["name"], *event.fields.get("aliases", [])])))


def score_named_events(contest: Contest) -> Tally:
    events = Detections(NAMED_EVENTS, contest, _names, lambda found, answer: 1, lambda event: event.fields["name"])
    events.ledger.family("detection", "Named events found", MISSES, FALSE_ALARMS)
    for name in ("category", "type"):
        if any(answer.fields.get(name) for answer in contest.gold):
            for found, answer in events.pairs:
                if wanted := answer.fields.get(name):
                    right = label_key(found.fields.get(name) or "") == label_key(wanted)
                    events.ledger.observe(events.unit(answer), f"{name}_exact", right)
                    if not right:
                        events.disagreement(f"Wrong {name}", found, answer, name)
            events.ledger.mean(f"{name}_exact", f"{name.capitalize()}: exactly right", f"Wrong {name}")
    return _ranked_tally(events, "Events match if a name or an alias has the same words, in any order.")


def score_lexicon(contest: Contest) -> Tally:
    entries = Detections(
        LEXICON, contest, lambda entry: [LEXICON.candidate_id(entry)], lambda *_: 1, LEXICON.candidate_id
    )
    entries.ledger.family("detection", "Entries found", MISSES, FALSE_ALARMS)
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
    bursts.ledger.family("detection", "Bursts found", MISSES, FALSE_ALARMS)
    return _ranked_tally(bursts, "Bursts match if their days overlap and they share half the terms of the shorter.")
