"""One candidate of a run, with its articles."""

from PySide6.QtWidgets import QWidget

from storyjudge import Candidate
from storyjudge.exploring import Explorer, Overview
from storyjudge.store.articles import oldest_first
from storyjudge.wording import counted
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.article_list import ArticlePane
from storyjudge_app.widgets.basics import column, label

_SOURCES_NAMED = 3


class Detail(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.title, self.about, self.pane = label(role="lead", wrap=True), label(role="muted", wrap=True), ArticlePane()
        self.setLayout(column(self.title, self.about, (self.pane, 1), spacing=4))

    def clear(self) -> None:
        self.title.clear()
        self.about.clear()
        self.pane.show_articles([])

    def show_candidate(self, explorer: Explorer, candidate: Candidate, overview: Overview) -> None:
        more = len(overview.sources) - _SOURCES_NAMED
        sources = ", ".join(overview.sources[:_SOURCES_NAMED]) + f" and {more:,} more" * (more > 0)
        facts = counted(overview.size, "article"), overview.days, sources, candidate.details.get("decided")
        self.title.setText(overview.title)
        self.about.setText("  ·  ".join(filter(None, facts)) + f"\n{overview.gist}")
        articles, copies = (
            oldest_first(self._shell.project.articles.get(candidate.article_ids)),
            candidate.details.get("copies", {}),
        )
        tags = ["Copy" * (article.id in copies) for article in articles]
        self.pane.show_articles(articles, tags, overview.terms, explorer.kind.evidence(candidate))
