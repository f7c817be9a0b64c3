"""Reading what a run or a gold holds."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from storyjudge import Candidate, Collection, Explorer
from storyjudge.model.filters import NO_FILTER, CandidateFilter
from storyjudge.model.wording import counted
from storyjudge_app.cluster import scheduler
from storyjudge_app.explore.browser import Browser
from storyjudge_app.explore.fitting import TITLE as FIT_TITLE
from storyjudge_app.explore.fitting import FitDialog
from storyjudge_app.explore.geo_map import GeoMap
from storyjudge_app.explore.slider import SettingSlider
from storyjudge_app.importing import import_run
from storyjudge_app.judge.wizard import TaskWizard
from storyjudge_app.shell import ANSWER_FILES, EVENT_FILES, Shell
from storyjudge_app.widgets.basics import Choice, button, column, label, row, unused_name
from storyjudge_app.widgets.dialogs import ask_text, confirm
from storyjudge_app.widgets.screen import Screen

_MAP_FILES = ";;Map as a web page (*.html);;KML (*.kml);;GeoRSS (*.georss);;GeoJSON (*.geojson)"


class ExploreScreen(Screen):
    _explorer: Explorer

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.source, self.browser, self.count = Choice("Run or gold"), Browser(shell), label(role="muted")
        self.count.setMinimumWidth(1)  # With large text, it gives way to the buttons.
        self._stored: Sequence[Candidate] = []
        self._loaded: Collection | None = None
        self.source.on_change(self._load)
        self.browser.listed.connect(lambda: self.count.setText(self.browser.count))
        self.slider = SettingSlider(shell)
        self.slider.tried.connect(lambda candidates: self._take(self._stored if candidates is None else candidates))
        self.findings = label(role="muted", wrap=True)
        self.make_infobox = button("Make an infobox", self._make_infobox, "card-text-outline")
        self.fit = button(FIT_TITLE, lambda: FitDialog(shell, run=self.source.value.name).open(), "tune")
        self.update_run = button("", self._update, "update")
        self.new_task = button("New task", lambda: TaskWizard(shell, self.source.value.name).open(), "gavel", "primary")
        more = button("More", lambda: None)
        menu = QMenu(more)
        menu.addAction("Export…", lambda: self._export(NO_FILTER))
        listed = menu.addAction("Export only what is listed…", lambda: self._export(self.browser.filter))
        menu.aboutToShow.connect(
            lambda: listed.setEnabled(self.browser.filter != NO_FILTER and not self.slider.is_moved)
        )
        self._delete_action = menu.addAction("Delete this run…", self._delete)
        menu.addAction("Import another system's run…", partial(import_run, shell))
        more.setMenu(menu)
        self.browser.views.setCornerWidget(self.fit)  # Under the slider, which sets the same thing by hand.
        self.browser.add_above_list(self.slider)
        self.browser.add_above_list(self.findings)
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
        self.set_content(column(heading, (self.browser, 1)))
        self.setFocusProxy(self.browser)

    def refresh(self, run: str | None = None, gold: str | None = None, view: str = "") -> None:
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
        if view:
            self.browser.show_view(view)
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
        self.browser.clear()
        self.shell.read(
            self.source, lambda project, _: project.collections(source.role).candidates(source.reference), self._arrived
        )

    def _arrived(self, candidates: Sequence[Candidate]) -> None:
        self._stored = candidates
        self._take(candidates)

    def _take(self, candidates: Sequence[Candidate]) -> None:
        self.findings.setText(self._explorer.summary(candidates))
        self.findings.setVisible(bool(self.findings.text()))
        # A task takes the stored run, so it must not seem to take what the slider shows.
        self.new_task.setEnabled(self.source.value.role == "run" and not self.slider.is_moved)
        self.browser.show_candidates(self._explorer, candidates)

    def _make_infobox(self) -> None:
        shell, found, source = self.shell, self.browser.current, self.source.value
        if found is None:
            return
        settings = source.kind.infobox_settings(found, source.reference)
        name = unused_name(
            f"Infobox: {self._explorer.overview(found).title[:40].strip()}",
            (run.name for run in shell.project.runs.all()),
        )
        address = scheduler()
        shell.write(
            "Making the infobox",
            lambda project, progress: project.detect("infobox", name, settings, scheduler=address, progress=progress),
            lambda run: shell.go("Explore", run=run.name),
        )

    def _export(self, wanted: CandidateFilter) -> None:
        source = self.source.value
        has_graphs = any(not {"edges", "related"}.isdisjoint(found.details) for found in self._stored[:1])
        self.shell.export(
            "Export",
            source.role,
            ANSWER_FILES
            + EVENT_FILES * bool(source.kind.event_form)
            + _MAP_FILES * GeoMap.fits(source.kind, self._stored)
            + ";;GraphML (*.graphml)" * has_graphs,
            lambda project, path, **tool: project.collections(source.role).export(
                source.reference, path, wanted=wanted, **tool
            ),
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
