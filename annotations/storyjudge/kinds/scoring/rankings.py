"""Scoring ranked lists: many short ones, or one for a whole collection."""

from collections import Counter
from collections.abc import Hashable, Sequence

from storyjudge.kinds.base import Kind
from storyjudge.kinds.scoring.detection import FALSE_ALARMS, Detections
from storyjudge.measures.ranking import average_precision, dcg, discount, f1_at_k, ndcg, precision_at_k, precisions
from storyjudge.measures.scoresheet import Scoresheet, curve
from storyjudge.measures.tally import Contest, Tally


class Queries:
    """Many ranked lists, each an independent unit."""

    def __init__(self, contest: Contest) -> None:
        self.sheet, self._cutoff = Scoresheet(contest), contest.cutoff
        self._right_at, self._claimed_at = Counter[int](), Counter[int]()

    def add(self, unit: Hashable, grades: Sequence[float], wanted: Sequence[float]) -> None:
        """The grade of each entry of the run's list, and of each that the gold wants."""
        sheet, cutoff, hits = self.sheet, self._cutoff, [grade > 0 for grade in grades]
        sheet.count(unit, "entries", sum(hits), len(hits), len(wanted))
        sheet.observe(unit, "precision_at_k", precision_at_k(hits, cutoff))
        sheet.observe(unit, "f1_at_k", f1_at_k(hits, len(wanted), cutoff))
        sheet.observe(unit, "map", average_precision(hits, len(wanted)) if wanted else 0)
        sheet.observe(unit, "ndcg_at_k", ndcg(grades, wanted, cutoff) if wanted else 0)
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


def _report_ranking(sheet: Scoresheet, cutoff: int) -> None:
    sheet.mean("precision_at_k", f"Precision at {cutoff}", FALSE_ALARMS)
    sheet.mean("map", "Mean average precision")
    sheet.mean("ndcg_at_k", f"nDCG at {cutoff}")


def ranked_tally(found: Detections, note: str) -> Tally:
    """One list has no independent queries, so the intervals resample its entries with their ranks held."""
    sheet, contest, cutoff = found.sheet, found.contest, found.contest.cutoff
    hits = [at in found.matches for at in found.judged]
    ideal = dcg([1] * len(contest.gold), cutoff)
    for rank, (at, hit, precision) in enumerate(zip(found.judged, hits, precisions(hits), strict=True), 1):
        unit = found.unit(contest.gold[found.matches[at]] if hit else contest.found[at])
        if rank <= cutoff:
            sheet.observe(unit, "precision_at_k", hit)
            sheet.add(unit, "ndcg_at_k/n", discount(rank) * ideal / dcg([1] * min(len(hits), cutoff), cutoff))
            sheet.add(unit, "ndcg_at_k/sum", hit * discount(rank))
        if hit:
            sheet.observe(unit, "map", precision)
    for answer in found.misses:
        sheet.observe(found.unit(answer), "map", 0)
    _report_ranking(sheet, cutoff)
    sheet.measures[-1] = sheet.measures[-1]._replace(n=min(cutoff, len(hits)))
    return found.tally(found.kind.plural, notes=[f"{note} Unjudged entries are taken out of the ranking."])


def score_list(kind: Kind, contest: Contest) -> Tally:
    entries = Detections(kind, contest, lambda entry: [kind.candidate_id(entry)], lambda *_: 1, kind.candidate_id)
    entries.report_found()
    return ranked_tally(entries, "Entries match if they are the same.")
