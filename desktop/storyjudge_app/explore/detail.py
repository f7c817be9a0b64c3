"""One candidate: what it claims, how its toll or its coverage grew, and its articles."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QAbstractItemView, QSizePolicy, QWidget

from storyjudge import Candidate, Explorer, Fact, ReportedFigure, Toll
from storyjudge.model.answers import Span
from storyjudge.model.results import Cell
from storyjudge.model.selection import oldest_first
from storyjudge.model.wording import counted
from storyjudge_app.explore.toll_chart import TollChart
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.article_list import ArticlePane
from storyjudge_app.widgets.basics import column, label
from storyjudge_app.widgets.chart_view import ChartView
from storyjudge_app.widgets.tables import Unsure
from storyjudge_app.widgets.wrapping_table import WrappingTable

_SOURCES_NAMED = 3


class FactTable(WrappingTable):
    """As tall as its rows, up to `most_lines`."""

    gap, least_flexible, most_lines = 2, 10, 8

    def __init__(self) -> None:
        super().__init__("What was found")
        self.horizontalHeader().hide()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.verticalHeader().sectionResized.connect(lambda *_: self.updateGeometry())

    def is_muted(self, row: int, column: int) -> bool:
        return column != 1

    def sizeHint(self) -> QSize:
        most = self.most_lines * (self.fontMetrics().height() + 2 * self.gap + 1)
        return QSize(200, min(self.verticalHeader().length(), most) + 4)

    def minimumSizeHint(self) -> QSize:
        return QSize(100, min(self.sizeHint().height(), 3 * self.fontMetrics().height()))

    def show_facts(self, facts: Sequence[Fact], tolls: Sequence[Toll], doubts: Mapping[str, str]) -> None:
        reported = {toll.name: [figure.value for figure in toll.figures] for toll in tolls}

        def cells(at: int) -> list[Cell]:
            fact = facts[at]
            figures = reported.get(fact.slot)
            differing = f"{min(figures):,} to {max(figures):,}" if figures else fact.disagreement
            more = f"   ⚠ sources differ: {differing}" if fact.disagreement else ""
            value = Unsure(fact.value, doubts[fact.slot], more) if fact.slot in doubts else fact.value + more
            sure = None if fact.confidence is None else f"{fact.confidence:.0%} sure"
            return [fact.label, value, f"by {fact.set_by}" if fact.set_by else sure]

        self.show_rows(("Field", "Value", "Sure"), (16, 0, 14), (False, False, True), len(facts), cells)
        self.setVisible(bool(facts))
        self.updateGeometry()


class Detail(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.title, self.about, self.pane = label(role="lead", wrap=True), label(role="muted", wrap=True), ArticlePane()
        self._facts: list[Fact] = []
        self._evidence: Sequence[Span] = ()
        self.chart, self.tolls, self.infobox = ChartView(shell), TollChart(), FactTable()
        self.infobox.moved.connect(self._show_evidence)
        self.tolls.plot.opened.connect(self._show_sentence)
        self.pane.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.pane.reader.setMinimumHeight(4 * self.fontMetrics().height())
        self.chart.setFixedHeight(10 * self.fontMetrics().height() - 16)
        self.setLayout(column(self.title, self.about, self.infobox, self.tolls, self.chart, (self.pane, 1), spacing=4))

    def clear(self) -> None:
        self.title.clear()
        self.about.clear()
        self.chart.show_chart(None)
        for part in (self.chart, self.tolls, self.infobox):
            part.hide()
        self.pane.show_articles([])

    def show_candidate(self, explorer: Explorer, candidate: Candidate) -> None:
        kind, overview = explorer.kind, explorer.overview(candidate)
        self._facts, self._evidence = explorer.infobox(candidate), kind.evidence(candidate)
        more = len(overview.sources) - _SOURCES_NAMED
        sources = ", ".join(overview.sources[:_SOURCES_NAMED]) + (f" and {more:,} more" if more > 0 else "")
        size = counted(overview.size, "example" if kind.cites_examples else "article")
        about = explorer.standing(candidate), size, overview.days, sources, candidate.details.get("decided")
        lines = "  ·  ".join(filter(None, about)), "" if self._facts else ", ".join(overview.terms)
        self.title.setText(overview.title)
        self.about.setText("\n".join(filter(None, lines)))

        tolls = explorer.tolls(candidate)
        self.tolls.show_tolls(tolls if sum(len(toll.figures) for toll in tolls) > len(tolls) else [])
        has_chart = kind.has_coverage_chart and overview.size > 2 and not self.tolls.tolls
        self.chart.setVisible(has_chart)
        if has_chart:
            self.chart.fetch(
                lambda project, progress: explorer.on(project.articles).chart(candidate, progress),
                or_else=self.chart.hide,
            )
        else:
            self.chart.show_chart(None)
        self.infobox.most_lines = 6 if has_chart or self.tolls.tolls else 10
        self.infobox.show_facts(self._facts, tolls, explorer.doubts(candidate))

        articles = oldest_first(self._shell.project.articles.get(candidate.article_ids))
        self.title.setVisible([article.headline for article in articles] != [overview.title])  # The reader has that.
        tags, terms = kind.tags(candidate), () if self._evidence else overview.terms
        self.pane.show_articles(articles, [tags.get(article.id, "") for article in articles], terms, self._evidence)
        cited = {span.article_id for span in self._evidence}
        if first := next((article for article in articles if article.id in cited), None):
            self.pane.list.go_to(first.id)

    def _show_evidence(self, at: int) -> None:
        self.tolls.choose(self._facts[at].slot)
        self.pane.list.show_evidence(self.pane.reader, self._evidence, self._facts[at].slot)

    def _show_sentence(self, figure: ReportedFigure) -> None:
        span, reader = figure.span, self.pane.reader
        self.pane.list.go_to(span.article_id)
        start, end = span.sentence or (span.start, span.end)
        reader.show_marks([replace(span, start=start, end=end)])
        reader.go_to(span)
