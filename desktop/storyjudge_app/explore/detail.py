"""One candidate of a run: what it claims, how its coverage grew, and its articles."""

from collections.abc import Sequence

from PySide6.QtWidgets import QAbstractItemView, QWidget

from storyjudge import Candidate, Explorer, Fact
from storyjudge.model.answers import Span
from storyjudge.model.results import Cell
from storyjudge.model.selection import oldest_first
from storyjudge.model.wording import counted
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.article_list import ArticlePane
from storyjudge_app.widgets.basics import column, label
from storyjudge_app.widgets.chart_view import ChartView
from storyjudge_app.widgets.tables import LazyTable

_SOURCES_NAMED = 3
_FACTS_SHOWN = 8


class Detail(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.title, self.about, self.pane = label(role="lead", wrap=True), label(role="muted", wrap=True), ArticlePane()
        self._facts: list[Fact] = []
        self._evidence: Sequence[Span] = ()
        self.chart, self.infobox = ChartView(shell), LazyTable("What was found")
        self.infobox.horizontalHeader().hide()
        self.infobox.tint(lambda at: bool(self._facts[at].disagreement))
        self.infobox.moved.connect(self._show_evidence)
        self.pane.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.chart.setFixedHeight(10 * self.fontMetrics().height() - 16)
        self.setLayout(column(self.title, self.about, self.infobox, self.chart, (self.pane, 1), spacing=4))

    def clear(self) -> None:
        self.title.clear()
        self.about.clear()
        self.chart.hide()
        self.infobox.hide()
        self.pane.show_articles([])

    def show_candidate(self, explorer: Explorer, candidate: Candidate) -> None:
        overview = explorer.overview(candidate)
        more = len(overview.sources) - _SOURCES_NAMED
        sources = ", ".join(overview.sources[:_SOURCES_NAMED]) + f" and {more:,} more" * (more > 0)
        about = counted(overview.size, "article"), overview.days, sources, candidate.details.get("decided")
        self._facts, self._evidence = explorer.infobox(candidate), explorer.kind.evidence(candidate)
        self.title.setText(overview.title)
        self.about.setText("  ·  ".join(filter(None, about)) + f"\n{', '.join(overview.terms)}" * (not self._facts))
        self.chart.show_chart(
            explorer.chart(candidate) if overview.size > 2 and explorer.kind.has_coverage_chart else None
        )
        self.chart.setVisible(bool(self.chart.chart))
        self._fill_infobox()
        articles = oldest_first(self._shell.project.articles.get(candidate.article_ids))
        self.title.setVisible([article.headline for article in articles] != [overview.title])  # The reader has that.
        tags = explorer.kind.tags(candidate)
        terms = () if self._evidence else overview.terms
        self.pane.show_articles(articles, [tags.get(article.id, "") for article in articles], terms, self._evidence)

    def _fill_infobox(self) -> None:
        facts = self._facts

        def cells(at: int) -> list[Cell]:
            fact = facts[at]
            value = f"{fact.value}   ⚠ sources differ: {fact.disagreement}" if fact.disagreement else fact.value
            sure = None if fact.confidence is None else f"{fact.confidence:.0%} sure"
            return [fact.label, value, f"by {fact.set_by}" if fact.set_by else sure]

        self.infobox.fill(
            {"Field": 13, "Value": 0} | ({"Sure": 9} if any(fact.confidence or fact.set_by for fact in facts) else {}),
            len(facts),
            cells,
            row=None,
        )
        rows, line = self.infobox.verticalHeader(), self.fontMetrics().height()
        self.infobox.setWordWrap(len(facts) == 1)
        if len(facts) == 1:  # Such as a list of key-phrases, which needs several lines.
            lines = 1 + self.fontMetrics().horizontalAdvance(facts[0].value) // max(100, self.width() - 10 * line)
            rows.resizeSection(0, rows.defaultSectionSize() + (min(lines, _FACTS_SHOWN) - 1) * line)
        self.infobox.setFixedHeight(min(rows.length(), _FACTS_SHOWN * rows.defaultSectionSize()) + 4)
        self.infobox.setVisible(bool(facts))

    def _show_evidence(self, at: int) -> None:
        self.pane.list.show_evidence(self.pane.reader, self._evidence, self._facts[at].slot)
