"""Tabs that are one chart: a burst's terms by day, and how much each source writes on each category."""

from collections.abc import Sequence

from storyjudge import Candidate, Explorer
from storyjudge.kinds import Kind
from storyjudge_app.explore.view import View
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import column
from storyjudge_app.widgets.chart_view import ChartView


class _ChartTab(View):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.chart = ChartView(shell)
        self.setLayout(column(self.chart))


class TermsTab(_ChartTab):
    title = "Terms by day"
    _shown: tuple[Explorer, Sequence[Candidate]] | None = None

    @staticmethod
    def fits(kind: Kind, candidates: Sequence[Candidate]) -> bool:
        return bool(candidates and kind.term_searches(candidates[0]))

    def load(self, explorer: Explorer, candidates: Sequence[Candidate]) -> None:
        self._shown = explorer, candidates
        self.select(self.current)

    def select(self, at: int) -> None:
        self.current = at
        if not self._shown or not 0 <= at < len(self._shown[1]):
            self.chart.show_chart(None)
        elif self.isVisible():
            explorer, found = self._shown[0], self._shown[1][at]
            self.chart.fetch(lambda project, progress: explorer.on(project.articles).terms_chart(found, progress))
        elif not self.is_behind:
            self.offer(*self._shown, self.unfiltered)


class ComparisonTab(_ChartTab):
    title = "Who covers what"

    @staticmethod
    def fits(kind: Kind, candidates: Sequence[Candidate]) -> bool:
        return kind.comparison(candidates) is not None

    def load(self, explorer: Explorer, candidates: Sequence[Candidate]) -> None:
        self.chart.show_chart(explorer.kind.comparison(candidates))
