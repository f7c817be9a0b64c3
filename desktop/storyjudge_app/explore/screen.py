"""Reading what a run or a gold holds."""

from collections.abc import Sequence
from functools import lru_cache, partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QTabWidget

from storyjudge import Candidate, Collection, Explorer, Project, Selection
from storyjudge.model.wording import counted
from storyjudge_app.cluster import scheduler
from storyjudge_app.explore.detail import Detail
from storyjudge_app.explore.fitting import TITLE as FIT_TITLE
from storyjudge_app.explore.fitting import FitDialog
from storyjudge_app.explore.geo_map import GeoMap
from storyjudge_app.explore.graph import Graph
from storyjudge_app.explore.infobox import InfoboxView
from storyjudge_app.explore.post_map import PostMap
from storyjudge_app.explore.slider import SettingSlider
from storyjudge_app.explore.timeline import Timeline
from storyjudge_app.explore.view import View
from storyjudge_app.importing import import_run
from storyjudge_app.judge.wizard import TaskWizard
from storyjudge_app.shell import ANSWER_FILES, EVENT_FILES, Shell
from storyjudge_app.widgets.basics import Choice, button, column, label, line_edit, panel, row, splitter, unused_name
from storyjudge_app.widgets.dialogs import ask_text, confirm
from storyjudge_app.widgets.screen import Screen
from storyjudge_app.widgets.tables import LazyTable

_MAP_FILES = ";;Map as a web page (*.html);;KML (*.kml);;GeoRSS (*.georss);;GeoJSON (*.geojson)"
_VIEWS: tuple[type[View], ...] = (Timeline, PostMap, GeoMap, Graph, InfoboxView)


class ExploreScreen(Screen):
    _explorer: Explorer

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.source, self.search = Choice("Run or gold"), line_edit("Search", hint="Search the articles")
        self.table, self.detail, self.count = LazyTable("Candidates"), Detail(shell), label(role="muted")
        self.count.setMinimumWidth(1)  # With large text, it gives way to the buttons.
        self._stored: Sequence[Candidate] = []
        self._all: Sequence[Candidate] = []
        self._shown: Sequence[Candidate] = []
        self._loaded: Collection | None = None
        self.source.on_change(self._load)
        self.table.moved.connect(self._show)
        self.slider = SettingSlider(shell)
        self.slider.tried.connect(lambda candidates: self._take(self._stored if candidates is None else candidates))
        self.findings = label(role="muted", wrap=True)
        self.make_infobox = button("Make an infobox", self._make_infobox, "card-text-outline")
        self.fit = button(FIT_TITLE, lambda: FitDialog(shell, run=self.source.value.name).open(), "tune")
        self.update_run = button("", self._update, "update")
        pause = QTimer(self, singleShot=True, interval=150)
        pause.timeout.connect(self._filter)
        self.search.textChanged.connect(lambda _: pause.start())
        self.new_task = button("New task", lambda: TaskWizard(shell, self.source.value.name).open(), "gavel", "primary")
        more = button("More", lambda: None)
        menu = QMenu(more)
        menu.addAction("Export…", self._export)
        self._delete_action = menu.addAction("Delete this run…", self._delete)
        menu.addAction("Import another system's run…", partial(import_run, shell))
        more.setMenu(menu)
        self.views = QTabWidget()
        self.views.addTab(self.table, "List")
        self.views.setCornerWidget(self.fit)  # Under the slider, which sets the same thing by hand.
        self.pictures = [view(shell) for view in _VIEWS]
        for picture in self.pictures:
            picture.picked.connect(self.table.go)
            self.views.addTab(picture, picture.title)
        heading = row(
            label("Explore", "title"),
            (self.source, 1),
            self.count,
            None,
            self.update_run,
            self.make_infobox,
            more,
            self.new_task,
        )
        left = panel(
            column(row((self.search, 1), (self.slider, 1), spacing=14), self.findings, (self.views, 1), spacing=2)
        )
        self.set_content(column(heading, (splitter((left, 3), (self.detail, 2)), 1)))
        self.setFocusProxy(self.table)

    def refresh(self, run: str | None = None, gold: str | None = None) -> None:
        project = self.shell.project
        sources = {found.name: found for found in reversed(project.runs.all())}
        sources |= {f"Gold: {found.reference}": found for found in reversed(project.golds.all())}
        if not sources:
            self.advise(
                *("compass-outline", "Nothing to explore yet", "Run a detector, or import another system's output."),
                ("Go to Detect", partial(self.shell.go, "Detect")),
                ("Import a run", partial(import_run, self.shell)),
            )
            return
        self.source.offer(sources, sources.get(run or f"Gold: {gold}"))
        if self.source.value != self._loaded:
            self._load()
        self._offer_update()

    def _offer_update(self) -> None:
        source = self.source.value
        new = self.shell.project.new_articles(source.name) if source.role == "run" else 0
        self.update_run.setText(f"Add {counted(new, 'new article')}")
        self.update_run.setVisible(bool(new))

    def _update(self) -> None:
        shell, run = self.shell, self.source.value.name

        def start(name: str) -> None:
            shell.project.runs.check_new_name(name)
            shell.write(
                "Updating",
                lambda project, progress: project.update(run, name, progress),
                lambda made: shell.go("Explore", run=made.name),
            )

        ask_text(
            self,
            "Add the new articles to these stories, in a new run",
            "Name",
            "Update",
            start,
            unused_name(run, (found.name for found in shell.project.runs.all())),
        )

    def _load(self) -> None:
        self._loaded = source = self.source.value
        self.slider.show_run(source)
        self.fit.setVisible(source.role == "run" and self.shell.project.can_fit_stories(source.name))
        self.make_infobox.setVisible(source.kind.has_infobox)
        self._offer_update()
        self._delete_action.setEnabled(source.role == "run")
        self._explorer = self.shell.project.explorer(source)
        self._all = []
        self._list([])
        self.shell.read(
            self.source, lambda project, _: project.collections(source.role).candidates(source.reference), self._arrived
        )

    def _arrived(self, candidates: Sequence[Candidate]) -> None:
        self._stored = candidates
        if isinstance(shown := self.views.currentWidget(), View) and not shown.fits(self.source.value.kind, candidates):
            self.views.setCurrentIndex(0)
        for tab, picture in enumerate(self.pictures, 1):
            self.views.setTabVisible(tab, picture.fits(self.source.value.kind, candidates))
            if picture.is_preferred and self.views.isTabVisible(tab):
                self.views.setCurrentIndex(tab)
        self._take(candidates)

    def _show(self, at: int) -> None:
        self.detail.show_candidate(self._explorer, self._shown[at], self._overview(at))
        for picture in self.pictures:
            picture.select(at)

    def _take(self, candidates: Sequence[Candidate]) -> None:
        self._all = candidates
        self.findings.setText(self._explorer.summary(candidates))
        self.findings.setVisible(bool(self.findings.text()))
        # A task takes the stored run, so it must not seem to take what the slider shows.
        self.new_task.setEnabled(self.source.value.role == "run" and not self.slider.is_moved)
        self._filter()

    def _filter(self) -> None:
        selection, candidates, source = Selection(self.search.text()), self._all, self.source.value

        def matching(project: Project, _: object) -> Sequence[Candidate]:
            project.prepare_descriptions()  # The rows will need it, and here it holds nothing up.
            return project.explorer(source).matching(candidates, selection)

        self.shell.read(self.table, matching, self._list)

    def _list(self, candidates: Sequence[Candidate]) -> None:
        kind = self.source.value.kind
        self._shown, self._overview = candidates, lru_cache(2000)(lambda at: self._explorer.overview(candidates[at]))

        self.count.setText(kind.count_of(candidates))
        self.detail.clear()
        for picture in self.pictures:
            picture.offer(self._explorer, candidates if picture.fits(kind, self._stored) else [])
        self.table.fill(
            self._explorer.columns(),
            len(candidates),
            lambda at: self._explorer.cells(candidates[at], self._overview(at)),
        )

    def _make_infobox(self) -> None:
        if self.table.row < 0:
            return
        shell, found, source = self.shell, self._shown[self.table.row], self.source.value
        settings = source.kind.infobox_settings(found, source.reference)
        name = unused_name(
            f"Infobox: {self._overview(self.table.row).title[:40].strip()}",
            (run.name for run in shell.project.runs.all()),
        )
        address = scheduler()
        shell.write(
            "Making the infobox",
            lambda project, progress: project.detect("infobox", name, settings, scheduler=address, progress=progress),
            lambda run: shell.go("Explore", run=run.name),
        )

    def _export(self) -> None:
        source = self.source.value
        self.shell.export(
            "Export",
            source.role,
            ANSWER_FILES
            + EVENT_FILES * bool(source.kind.event_form)
            + _MAP_FILES * GeoMap.fits(source.kind, self._stored)
            + ";;GraphML (*.graphml)" * Graph.fits(source.kind, self._stored),
            lambda project, path, **tool: project.collections(source.role).export(source.reference, path, **tool),
        )

    def _delete(self) -> None:
        name = self.source.value.name

        def delete() -> None:
            self.shell.write(
                "Deleting the run",
                lambda project, _: project.runs.delete(name),
                lambda _: self.shell.tell(f"Deleted {name}."),
                in_worker=False,
            )

        confirm(
            self, "Delete the run", f"Delete the run “{name}”? Its tasks and their judgments stay.", "Delete", delete
        )
