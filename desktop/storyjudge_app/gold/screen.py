"""The gold sets, their data cards and their versions."""

from functools import partial

from PySide6.QtWidgets import QTabWidget

from storyjudge import Collection
from storyjudge_app.gold.building import build_gold
from storyjudge_app.importing import import_gold
from storyjudge_app.shell import ANSWER_FILES, EVENT_FILES, Shell
from storyjudge_app.widgets.basics import Choice, button, column, label, panel, row, splitter
from storyjudge_app.widgets.page_view import PageView
from storyjudge_app.widgets.result_view import ResultView
from storyjudge_app.widgets.screen import Screen
from storyjudge_app.widgets.tables import LazyTable


class GoldScreen(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._golds: list[Collection] = []
        self.table, self.card, self.other = LazyTable("Gold sets"), PageView("Data card"), Choice("Compare with")
        self.changes, self.workload, self.tabs = ResultView(shell), ResultView(shell), QTabWidget()
        self.tabs.addTab(self.card, "Data card")
        self.tabs.addTab(
            panel(column(row(label("Compare with"), self.other, None), (self.changes, 1))), "Compare versions"
        )
        self.tabs.addTab(
            panel(column(row(button("Estimate the effort", self._simulate, "play-outline"), None), (self.workload, 1))),
            "Judging effort",
        )
        self.tabs.setCornerWidget(button("Save the data card", self._save_card, "file-document-outline", "quiet"))
        self.table.moved.connect(self._show)
        self.other.on_change(self._compare)
        self.tabs.currentChanged.connect(lambda _: self._compare())
        heading = row(
            *(label("Gold", "title"), None),
            button("Build", partial(build_gold, shell), "star-plus-outline"),
            button("Import", partial(import_gold, shell), "import"),
            button("Export", self._export, "export-variant"),
            button("Explore", lambda: shell.go("Explore", gold=self._gold.reference), "compass-outline"),
            button("Evaluate", lambda: shell.go("Evaluate", gold=self._gold.reference), "chart-bar", "primary"),
        )
        self.set_content(column(heading, (splitter((self.table, 1), (self.tabs, 3)), 1)))
        self.setFocusProxy(self.table)

    @property
    def _gold(self) -> Collection:
        return self._golds[self.table.row]

    def refresh(self, gold: str | None = None) -> None:
        wanted = gold or (self._golds and self._gold.reference)
        self._golds = golds = self.shell.project.golds.all()[::-1]
        if not golds:
            self.advise(
                *("star-outline", "No gold yet", "Gold is the answer key that runs are scored against."),
                ("Build from judgments", partial(build_gold, self.shell)),
                ("Import gold", partial(import_gold, self.shell)),
            )
            return
        current = next((at for at, found in enumerate(golds) if found.reference == wanted), 0)
        self.table.fill(
            {"Gold": 0, "Contents": 11},
            len(golds),
            lambda at: [golds[at].reference, golds[at].kind.count(golds[at].size)],
            current,
        )

    def _show(self, at: int) -> None:
        gold = self._golds[at]
        self.shell.read(
            self.card, lambda project, _: project.golds.card_html(gold.reference, styled=False), self.card.show_html
        )
        others = sorted(
            (o for o in self._golds if o.kind == gold.kind and o is not gold), key=lambda o: o.name != gold.name
        )
        self.other.offer({other.reference: other for other in others})
        self.tabs.setTabEnabled(2, gold.kind.has_members)
        self.workload.say("See how many yes-or-no answers a judge would need to give to sort these stories.")
        self._compare()

    def _compare(self) -> None:
        if self.other.value is None:
            self.changes.say("There is no other gold of this kind to compare with.")
        elif self.tabs.currentIndex() == 1:
            old, new = (gold.reference for gold in sorted((self._gold, self.other.value), key=lambda gold: gold.key))
            self.changes.load("Comparing", lambda project, _: project.golds.compare(old, new))

    def _simulate(self) -> None:
        name = self._gold.reference
        self.workload.load("Estimating the effort", lambda project, progress: project.simulate(name, progress=progress))

    def _save_card(self) -> None:
        name = self._gold.reference
        self.shell.export(
            "Save the data card",
            "data-card",
            "Web page (*.html);;Markdown (*.md)",
            lambda project, path: project.golds.save_card(name, path),
        )

    def _export(self) -> None:
        gold = self._gold
        self.shell.export(
            "Export the gold and its data card",
            "gold",
            ANSWER_FILES + EVENT_FILES * bool(gold.kind.event_form),
            lambda project, path, **tool: project.golds.export(gold.reference, path, **tool),
        )
