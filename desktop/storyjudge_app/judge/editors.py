"""The left half of an item: what is claimed, and the means to correct it."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from storyjudge import Article
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import NO_ANSWER, Answer
from storyjudge.model.items import Item
from storyjudge.model.wording import counted
from storyjudge_app.keys import Keys
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.article_list import ArticleList
from storyjudge_app.widgets.basics import column, label, row
from storyjudge_app.widgets.reader import Reader
from storyjudge_engine.records import Candidate


class Editor(QWidget):
    """Shows the claim and its articles. As it stands it corrects nothing, which is all that a verdict needs."""

    edited = Signal(bool)  # With whether the judge is still typing.
    typing_ended = Signal()

    def __init__(self, shell: Shell, task: Task, keys: Keys, reader: Reader) -> None:
        super().__init__()
        self.shell, self.task, self.reader, self.item = shell, task, reader, Item("")
        self.title, self.about = label(role="title", wrap=True), label(role="muted", wrap=True)
        self.articles = ArticleList(lines=3)
        self.articles.moved.connect(self._read)
        keys.bind("down", lambda: self.articles.step(1))
        keys.bind("up", lambda: self.articles.step(-1))
        self.body = column(self.title, self.about, (self.articles, 2), spacing=6)
        self.setLayout(self.body)
        self.setFocusProxy(self.articles)

    def _read(self, article: Article | None) -> None:
        evidence = self.item.evidence
        self.reader.show_article(article, () if evidence else self.item.terms, evidence)

    def load(self, item: Item, articles: Sequence[Article], answer: Answer) -> None:
        self.item = item
        self.title.setText(item.title)
        self.about.setText(self.describe(articles))
        tags = self.task.kind.tags(Candidate(item.article_ids, item.fields))
        self.articles.show_articles(articles, [tags.get(article.id, "") for article in articles])
        self.show_values(answer)

    def show_values(self, answer: Answer) -> None:
        """Without moving from the article in hand."""

    def describe(self, articles: Sequence[Article]) -> str:
        facts = [f"{name}: {text}" for name, text in self.task.kind.facts(self.item.fields)]
        return "\n".join([*facts, *self.disagreements()]) or counted(len(articles), "article")

    def disagreements(self) -> list[str]:
        return [f"Sources differ on {slot}: {text}." for slot, text in self.item.disagreements.items()]

    def values(self) -> Answer:
        return NO_ANSWER


class MembersEditor(Editor):
    def __init__(self, shell: Shell, task: Task, keys: Keys, reader: Reader) -> None:
        super().__init__(shell, task, keys, reader)
        self.articles.ticks_changed.connect(lambda: self.edited.emit(False))
        untick = keys.button("untick", "Does not belong", self.articles.toggle)
        self.body.addLayout(
            row(untick, keys.button("down", "Next article"), keys.button("up", "Previous"), None, spacing=0)
        )

    def describe(self, articles: Sequence[Article]) -> str:
        sources = {article.source for article in articles if article.source}
        parts = (
            counted(len(articles), "article"),
            counted(len(sources), "source") * bool(sources),
            ", ".join(self.item.terms),
        )
        return "  ·  ".join(filter(None, parts))

    def show_values(self, answer: Answer) -> None:
        self.articles.untick(set(self.item.article_ids).difference(answer.members or ()))

    def values(self) -> Answer:
        return Answer(members=tuple(one for one in self.item.article_ids if one not in self.articles.unticked))
