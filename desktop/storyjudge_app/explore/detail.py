"""One candidate of a run, with its articles."""

from PySide6.QtWidgets import QWidget

from storyjudge import Candidate
from storyjudge.exploring import Explorer, Overview
from storyjudge.store.articles import oldest_first
from storyjudge.wording import counted
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.article_list import ArticlePane
from storyjudge_app.widgets.basics import column, label
from storyjudge_app.widgets.chart_view import ChartView

_SOURCES_NAMED = 3


class Detail(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.title, self.about, self.pane = label(role="lead", wrap=True), label(role="muted", wrap=True), ArticlePane()
        self.chart = ChartView(shell)
        self.chart.setFixedHeight(10 * self.fontMetrics().height() - 16)
        self.setLayout(column(self.title, self.about, self.chart, (self.pane, 1), spacing=4))

    def clear(self) -> None:
        self.title.clear()
        self.about.clear()
        self.chart.hide()
        self.pane.show_articles([])

    def show_candidate(self, explorer: Explorer, candidate: Candidate, overview: Overview) -> None:
        more = len(overview.sources) - _SOURCES_NAMED
        sources = ", ".join(overview.sources[:_SOURCES_NAMED]) + f" and {more:,} more" * (more > 0)
        facts = counted(overview.size, "article"), overview.days, sources, candidate.details.get("decided")
        self.title.setText(overview.title)
        self.chart.show_chart(explorer.chart(candidate) if overview.size > 2 else None)
        self.chart.setVisible(bool(self.chart.chart))
        self.about.setText("  ·  ".join(filter(None, facts)) + f"\n{overview.gist}")
        articles, copies = (
            oldest_first(self._shell.project.articles.get(candidate.article_ids)),
            candidate.details.get("copies", {}),
        )
        tags = ["Copy" * (article.id in copies) for article in articles]
        self.pane.show_articles(articles, tags, overview.terms, explorer.kind.evidence(candidate))
