"""The project's gold sets."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from storyjudge.api.collections import Collections
from storyjudge.formats.files import write_text
from storyjudge.gold.versions import differences
from storyjudge.judging.orders import LikeliestFirst
from storyjudge.kinds.ways.ballots import Ballots
from storyjudge.kinds.ways.entries import BuiltGold
from storyjudge.model.filters import NO_FILTER, CandidateFilter
from storyjudge.model.paths import AnyPath
from storyjudge.model.provenance import Provenance
from storyjudge.model.results import Correction, Figure, Table, cell_text
from storyjudge.reports.card import Card, data_card
from storyjudge.reports.card_formats import card_html, card_markdown
from storyjudge.reports.listings import golds_table
from storyjudge.reports.report import Report
from storyjudge.store.articles import ArticleStore
from storyjudge.store.collections import Collection
from storyjudge.store.database import Store
from storyjudge.store.tasks import TaskStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent


class Golds(Collections):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "gold")

    def table(self) -> Table:
        return golds_table(self.all())

    def preview(
        self, task: str, rule: str = "auto", *, question: int | None = None, with_models: bool = False
    ) -> list[str]:
        """Sentences on how much of the gold would rest on one vote, on unfinished judges and on open disputes."""
        return _basis(*self._count(task, rule, question, with_models))

    def _count(self, task: str, rule: str, question: int | None, with_models: bool) -> tuple[Ballots, BuiltGold]:
        tasks = TaskStore(self._store)
        ballots = tasks.ballots(tasks.get(task), with_models=with_models)
        if ballots.task.models and not ballots.by_item and not ballots.rulings:
            raise StoryjudgeError(
                f"No person has answered in {task!r}. To count the models, ask for it (--with-models)."
            )
        if not ballots.by_item and not ballots.rulings:
            raise StoryjudgeError(f"Nobody has answered anything in {ballots.task.name!r} yet.")
        return ballots, ballots.gold(rule, question)

    def build(
        self,
        task: str,
        name: str,
        rule: str = "auto",
        *,
        question: int | None = None,
        with_models: bool = False,
        progress: Progress = silent,
    ) -> Collection:
        """Freeze a task's judgments as gold, with all that its data card will say."""
        self.check_new_name(name)
        progress("Counting the votes")
        ballots, gold = self._count(task, rule, question, with_models)
        if not gold.candidates and not (gold.coverage.articles or gold.coverage.judged or gold.coverage.alternatives):
            raise StoryjudgeError(f"The rule {gold.rule.name} settles nothing in {task!r}. Adjudicate, or use another.")
        in_conflict = (
            {conflict.item for conflict in ballots.conflicts} - ballots.rulings.keys() - ballots.by_item.keys()
        )
        provenance = Provenance(
            task=ballots.task.name,
            way=ballots.task.way,
            rule=gold.rule.name,
            runs=ballots.task.setup.runs,
            proposals=ballots.task.starts_from_runs,
            order=ballots.task.setup.order,
            basis=_basis(ballots, gold),
            questions=[f"{q.text} ({', '.join(q.labels().values())})" for q in ballots.task.questions],
            guidelines=ballots.task.guidelines,
            judges=Counter(judge for rows in ballots.by_item.values() for judge in rows),
            adjudicators=Counter(row.judge for row in ballots.rulings.values()),
            models=ballots.task.models,
            undecided=len(gold.undecided | in_conflict),
            agreement=self._agreement(ballots, question, progress),
        )
        return self.add(name, gold.kind, gold.candidates, provenance, gold.coverage)

    def correct(self, name: str, corrections: Sequence[Correction]) -> Collection:
        """Save the next version. Corrections come from the `fix` of an evaluation's cases."""
        old, before = self.get(name), self.contents(name)
        after = old.kind.corrected_gold(before, corrections)
        others = []
        for other in before.alternatives():
            for correction in corrections:
                with suppress(StoryjudgeError):  # It is about an answer that this side of a dispute does not have.
                    other = old.kind.corrected_gold(other, [correction])
            others.append(other)
        provenance = replace(old.provenance, corrects=old.reference, corrections=len(corrections))
        return self.add(old.name, old.kind, after.candidates, provenance, after.with_alternatives(others))

    def compare(self, old: str, new: str) -> Report:
        return Report.of(differences(self.get(old), self.candidates(old), self.get(new), self.candidates(new)))

    def card(self, name: str) -> str:
        """The data card, in Markdown."""
        return card_markdown(self._card(name))

    def card_html(self, name: str, *, styled: bool = True) -> str:
        """The data card as a web page that needs no other file. Unstyled, it is only the content."""
        return card_html(self._card(name), styled=styled)

    def save_card(self, name: str, path: AnyPath) -> None:
        """As .html or .md."""
        path = Path(path)
        if path.suffix.lower() not in (".html", ".htm", ".md"):
            raise StoryjudgeError(f"A data card's name must end in .html or .md, and {path.name} does not.")
        write_text(path, self.card(name) if path.suffix.lower() == ".md" else self.card_html(name))

    def _card(self, name: str) -> Card:
        is_demo = bool(self._store.meta("demo"))
        gold, articles = self.get(name), ArticleStore(self._store)
        return data_card(gold, self.candidates(name), self.coverage(name), articles, is_demo=is_demo)

    def export(
        self, name: str, path: AnyPath, format: str | None = None, *, wanted: CandidateFilter = NO_FILTER
    ) -> int:
        """Write the answers and, unless they are filtered, the data card beside them as FILE.card.html."""
        count = super().export(name, path, format, wanted=wanted)
        if wanted == NO_FILTER:
            self.save_card(name, f"{Path(path)}.card.html")
        return count

    def _agreement(self, ballots: Ballots, question: int | None, progress: Progress) -> dict[str, str]:
        from storyjudge.analysis.agreement import analyse
        from storyjudge.measures.resampling import Resampler

        result = analyse(self._store, ballots, Resampler(progress=progress), question, in_detail=False)
        figures = {str(row.cells[0]): cell_text(row.cells[1]) for row in result.table().rows}
        for row in (row for table in result.tables if table.key == "questions" for row in table.records()):
            figures[f"Alpha: {row['Question or field']}"] = str(Figure(**row["Alpha"]))
        if ballots.task.course.rounds:
            first = analyse(
                self._store, ballots.until_round(1), Resampler(progress=progress), question, in_detail=False
            )
            figures |= {f"First round: {row.cells[0]}": cell_text(row.cells[1]) for row in first.table().rows[:2]}
        return figures


def _basis(ballots: Ballots, gold: BuiltGold) -> list[str]:
    said = ballots.basis(gold).sentences()
    if ballots.task.setup.order == LikeliestFirst.name:
        said.append(
            "Items came likeliest first, so the gold is no random sample of the task's. "
            "What nobody read is unknown, not unwanted."
        )
    return said
