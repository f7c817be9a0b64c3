"""The board: a judge's groups, the articles of one, and the groups that may belong with it."""

from collections.abc import Callable
from functools import cached_property

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QAbstractItemView, QWidget

from storyjudge import Article, Workbench
from storyjudge.model.results import Cell
from storyjudge.model.wording import counted
from storyjudge_app.judge.desk import Desk
from storyjudge_app.judge.dragging import Dragging
from storyjudge_app.widgets.article_list import ArticleList
from storyjudge_app.widgets.basics import column, label, line_edit, panel, row, splitter
from storyjudge_app.widgets.dialogs import ask_text
from storyjudge_app.widgets.reader import Reader
from storyjudge_app.widgets.tables import LazyTable


class Board(QWidget):
    edited = Signal()

    def __init__(self, desk: Desk, bench: Workbench) -> None:
        super().__init__()
        self._desk, self._bench, keys = desk, bench, desk.keys
        self._listed: list[str] = []  # An article of each group in the table.
        self._in_hand: list[str] = []
        self.search, self.groups, self.reader = (
            line_edit("Search the groups", hint="Search"),
            LazyTable("Groups"),
            Reader(),
        )
        self.members, self.suggestions = ArticleList("Articles of the group"), ArticleList("Suggested neighbours")
        self._status = label(role="muted", wrap=True)
        self._suggest_later = QTimer(self, singleShot=True, interval=30)
        self._suggest_later.timeout.connect(self._suggest)
        for view in (self.groups, self.members):
            view.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.search.textChanged.connect(lambda _: self.refresh())
        self.search.returnPressed.connect(self.groups.setFocus)
        self.groups.moved.connect(self._show_group)
        self.members.moved.connect(self.reader.show_article)
        self.suggestions.moved.connect(self._read_suggestion)
        Dragging(self.groups, self._selected_groups, True, self._drop_on_row)
        Dragging(
            self.members, self.members.selected, False, lambda ids, whole, _: self._drop(ids, whole, self._current)
        )
        Dragging(self.suggestions, self.suggestions.selected, True)
        tools = panel(
            row(
                *(keys.button("merge", "Merge", self._merge), keys.button("split", "Split off", self._split)),
                *(keys.button("cut", "Pick up", self._pick_up), keys.button("paste", "Move here", self._put_down)),
                *(keys.button("rename", "Rename", self._rename), keys.button("search", "Search", self.search.setFocus)),
                *(None, keys.button("undo", "Undo")),
                margin=8,
                spacing=0,
            ),
            "card",
        )
        left = panel(column(self.search, (self.groups, 1), self._status))
        middle = panel(
            column(
                label("In this group", "heading"),
                (self.members, 1),
                label("May belong with it", "heading"),
                (self.suggestions, 1),
            )
        )
        self.setLayout(column((splitter((left, 1), (middle, 1), (self.reader, 1)), 1), tools))
        self.setFocusProxy(self.groups)
        for before, after in (
            (self.search, self.groups),
            (self.groups, self.members),
            (self.members, self.suggestions),
        ):
            self.setTabOrder(before, after)

    @cached_property
    def _texts(self) -> dict[str, str]:
        return {article.id: f"{article.title} {article.text}".casefold() for article in self._bench.articles()}

    @property
    def _current(self) -> str | None:
        return self._listed[self.groups.row] if self.groups.row >= 0 else None

    def _selected_groups(self) -> list[str]:
        return [self._listed[index.row()] for index in self.groups.selectionModel().selectedRows()]

    def _name(self, article: str) -> str:
        partition = self._bench.partition
        return partition.names.get(partition.group_of[article]) or self._bench.articles([article])[0].headline

    def refresh(self, keep: str | None = None) -> None:
        """List the groups, largest first, and stay on the group of `keep`."""
        partition, keep, words = self._bench.partition, keep or self._current, self.search.text().casefold().split()
        groups = sorted(partition.members.values(), key=len, reverse=True)
        if words:
            groups = [
                g
                for g in groups
                if any(
                    all(
                        w in self._texts[a] or w in partition.names.get(partition.group_of[a], "").casefold()
                        for w in words
                    )
                    for a in g
                )
            ]
        self._listed = [group[0] for group in groups]
        at = next((at for at, group in enumerate(groups) if keep and group is partition.group(keep)), 0)

        def cells(row: int) -> list[Cell]:
            return [self._name(self._listed[row]), len(groups[row])]

        self.members.show_articles([])
        self.suggestions.show_articles([])
        self.groups.fill({"Group": 0, "Size": 5}, len(groups), cells, at)
        self._status.setText(
            f"{counted(len(self._in_hand), 'article')} in hand" if self._in_hand else counted(len(groups), "group")
        )

    def _show_group(self, at: int) -> None:
        self.members.show_articles(self._bench.articles(self._bench.partition.group(self._listed[at])))
        self.suggestions.show_articles([])
        self._suggest_later.start()

    def _suggest(self) -> None:
        if self._current:
            near = self._bench.neighbours(self._current)
            sizes = [
                f"Group of {size}" * (size > 1) for size in (len(self._bench.partition.group(id_)) for id_ in near)
            ]
            self.suggestions.show_articles(self._bench.articles(near), sizes)

    def _edit(self, step: Callable[[], object], keep: str | None = None) -> None:
        if self._desk.attempt(step):
            self._in_hand = []
            self.refresh(keep)
            self.edited.emit()

    def _drop(self, articles: list[str], whole_groups: bool, to: str | None) -> None:
        if to and not set(articles) <= set(self._bench.partition.group(to)):
            self._edit(lambda: self._bench.merge(to, *articles) if whole_groups else self._bench.move(articles, to), to)

    def _drop_on_row(self, articles: list[str], whole_groups: bool, at: int) -> None:
        self._drop(articles, whole_groups, self._listed[at] if at >= 0 else None)

    def _read_suggestion(self, article: Article | None) -> None:
        if self.suggestions.hasFocus():
            self.reader.show_article(article)

    def _merge(self) -> None:
        chosen = self._selected_groups()
        self._drop(chosen if len(chosen) > 1 else self.suggestions.selected(), True, self._current)

    def _split(self) -> None:
        chosen = self.members.selected()
        if chosen and (staying := [article.id for article in self.members.articles if article.id not in chosen]):
            self._edit(lambda: self._bench.split(*chosen), staying[0])

    def _pick_up(self) -> None:
        self._in_hand = self.members.selected()
        self._status.setText(f"{counted(len(self._in_hand), 'article')} in hand: choose their group")
        self.groups.setFocus()

    def _put_down(self) -> None:
        self._drop(self._in_hand, False, self._current)

    def _rename(self) -> None:
        if article := self._current:
            ask_text(
                self,
                "Rename the group",
                "Name",
                "Rename",
                lambda name: self._edit(lambda: self._bench.rename(article, name)),
                self._name(article),
            )
