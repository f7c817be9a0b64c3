"""The project's gold sets."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from storyjudge.api.collections import FiledCollections
from storyjudge.formats.files import write_text
from storyjudge.gold.versions import corrected, differences
from storyjudge.judging.ballots import Ballots
from storyjudge.judging.gold import build_gold
from storyjudge.kinds import CLUSTERING
from storyjudge.model.paths import AnyPath
from storyjudge.model.results import Correction, Result, cell_text
from storyjudge.reports.card import data_card
from storyjudge.store.collections import Collection, Coverage
from storyjudge.store.database import Store
from storyjudge.store.tasks import TaskStore
from storyjudge_engine.progress import Progress, silent


class Golds(FiledCollections):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "gold")

    def build(
        self, task: str, name: str, rule: str = "auto", *, question: int | None = None, progress: Progress = silent
    ) -> Collection:
        """Freeze a task's judgments as gold, with all that its data card will say."""
        self.check_new_name(name)
        progress("Counting the votes")
        ballots = Ballots(self._store, TaskStore(self._store).get(task))
        gold = build_gold(ballots, rule, question)
        provenance = {
            "task": ballots.task.name,
            "way": ballots.task.way,
            "rule": gold.rule.name,
            "runs": ballots.task.private.get("runs", []),
            "questions": [f"{q.text} ({', '.join(q.labels().values())})" for q in ballots.task.questions],
            "guidelines": ballots.task.guidelines,
            "judges": Counter(judge for rows in ballots.by_item.values() for judge in rows),
            "adjudicators": Counter(row.judge for row in ballots.rulings.values()),
            "undecided": len(gold.undecided),
            "agreement": _agreement(ballots, question or 1, progress),
        }
        return self.add(name, gold.kind, gold.candidates, provenance, gold.coverage)

    def correct(self, name: str, corrections: Sequence[Correction]) -> Collection:
        """Save the next version. Corrections come from the `fix` of an evaluation's cases."""
        old, before, coverage = self.get(name), self.candidates(name), self.coverage(name)
        after = corrected(old.kind, before, corrections)
        # What was struck out has been judged, and found wrong.
        struck = [answer for correction in corrections for answer in correction.remove if old.kind is not CLUSTERING]
        if coverage.judged is not None:
            coverage = Coverage(coverage.articles, sorted({*coverage.judged, *map(old.kind.candidate_id, struck)}))
        elif coverage.articles or not old.kind.is_ranking:
            coverage = Coverage(sorted({*coverage.articles, *(a for answer in struck for a in answer.article_ids)}))
        provenance = {**old.provenance, "corrects": old.reference, "corrections": len(corrections)}
        return self.add(old.name, old.kind, after, provenance, coverage)

    def compare(self, old: str, new: str) -> Result:
        return differences(self.get(old), self.candidates(old), self.get(new), self.candidates(new))

    def card(self, name: str) -> str:
        """The data card, in Markdown."""
        return data_card(self.get(name), self.candidates(name), self.coverage(name))

    def export(self, name: str, path: AnyPath, format: str | None = None) -> int:
        """Write the answers, and the data card beside them as FILE.card.md."""
        count = super().export(name, path, format)
        write_text(Path(f"{Path(path)}.card.md"), self.card(name))
        return count


def _agreement(ballots: Ballots, question: int, progress: Progress) -> dict[str, Any]:
    from storyjudge.analysis.agreement import analyse
    from storyjudge.measures.resampling import Resampler

    overall = analyse(ballots, Resampler(progress=progress), question, in_detail=False).table()
    return {str(row.cells[0]): cell_text(row.cells[1]) for row in overall.rows}
