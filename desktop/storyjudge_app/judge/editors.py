"""An item above its questions: what is claimed, its articles, and the means to correct it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from storyjudge import Article
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import NO_ANSWER, Answer
from storyjudge.model.fields import has_point
from storyjudge.model.items import Item
from storyjudge.model.wording import counted
from storyjudge_app.keys import Keys
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.article_spread import ArticleSpread
from storyjudge_app.widgets.basics import column, label, panel, row, splitter
from storyjudge_app.widgets.place_search import PlaceNames
from storyjudge_engine.records import Candidate


class Editor(QWidget):
    """Shows the claim and its articles. As it stands it corrects nothing, which is all that a verdict needs."""

    edited = Signal(bool)  # With whether the judge is still typing.
    typing_ended = Signal()
    finished = Signal()  # The judge has given all that the editor asks for.

    has_side = False  # Whether it needs half the window beside the articles.
    instruction = ""  # What to do, for a task that has no question.
    save_key = "save"

    def __init__(self, shell: Shell, task: Task, keys: Keys) -> None:
        super().__init__()
        self.shell, self.task, self.item = shell, task, Item("")
        self.answers: list[QWidget] = []  # Buttons to go beside Save.
        self.title, self.about = label(role="title", wrap=True), label(role="muted", wrap=True)
        self.spread = ArticleSpread(narrow=self.has_side)
        self.articles = self.spread.list
        self.place_names = PlaceNames(self, shell)
        self.place_names.found.connect(lambda: self.about.setText(self.describe(self.articles.articles)))
        keys.bind("down", lambda: self.articles.step(1))
        keys.bind("up", lambda: self.articles.step(-1))
        self.body = column(self.title, self.about, spacing=6)
        if self.has_side:
            self.setLayout(column(splitter((panel(self.body), 1), (self.spread, 1))))
        else:
            self.body.addWidget(self.spread, 1)
            self.setLayout(self.body)

    def load(self, item: Item, articles: Sequence[Article], answer: Answer) -> None:
        self.item = item
        # The readers of one or two articles already show their headlines.
        is_in_sight = len(articles) <= 2 and any(item.title == article.headline for article in articles)
        is_centred = len(articles) == 1 and not self.has_side  # As a lone article is.
        for shown, text in ((self.title, "" if is_in_sight else item.title), (self.about, self.describe(articles))):
            shown.setText(text)
            shown.setVisible(bool(text))
            shown.setAlignment(Qt.AlignmentFlag.AlignHCenter if is_centred else Qt.AlignmentFlag.AlignLeft)
        tags = self.task.kind.tags(Candidate(item.article_ids, item.fields))
        terms = () if item.evidence else item.terms
        self.spread.show_articles(articles, [tags.get(article.id, "") for article in articles], terms, item.evidence)
        self.show_values(answer)

    def show_values(self, answer: Answer) -> None:
        """Without moving from the article in hand."""

    def allow(self, saved: Answer) -> None:
        """What is proposed, or was answered before, can be saved again as it is."""

    def rest(self) -> None:
        """Put the focus where every letter is a command."""
        self.spread.setFocus()

    def begin(self) -> None:
        """Put the focus where work on an item starts."""
        self.rest()

    def describe(self, articles: Sequence[Article]) -> str:
        claim = dict(self.item.fields)
        point = []
        if has_point(claim):  # Two numbers tell a judge nothing.
            point = [] if claim.get("place") else [("Place", self.place_names.of(claim))]
            del claim["lat"], claim["lon"]
        facts = "  ·  ".join(f"{name}: {text}" for name, text in (*self.task.kind.facts(claim), *point))
        count = counted(len(articles), "article") if len(articles) > 2 else ""
        return "\n".join(filter(None, [facts, *self.disagreements()])) or count

    def disagreements(self) -> list[str]:
        return [f"Sources differ on {slot}: {text}." for slot, text in self.item.disagreements.items()]

    def values(self) -> Answer:
        """As they stand, even if they cannot be saved."""
        return NO_ANSWER

    def check(self, answer: Answer) -> None:
        """Raises about the first thing that cannot be saved, and goes to it."""


class MembersEditor(Editor):
    def __init__(self, shell: Shell, task: Task, keys: Keys) -> None:
        super().__init__(shell, task, keys)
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
