"""Candidates of any kind, with their filters, their list and pictures, and the one in hand."""

import time
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Literal

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from storyjudge import Candidate, CandidateFilter, Explorer, Project, StoryjudgeError
from storyjudge.model.filters import FilterOptions
from storyjudge_app.explore.candidate_table import CandidateTable
from storyjudge_app.explore.chart_tabs import ComparisonTab, TermsTab
from storyjudge_app.explore.detail import Detail
from storyjudge_app.explore.filter_bar import FilterBar
from storyjudge_app.explore.geo_map import GeoMap
from storyjudge_app.explore.infobox import InfoboxView
from storyjudge_app.explore.post_map import PostMap
from storyjudge_app.explore.timeline import Timeline
from storyjudge_app.explore.view import View
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import column, label, panel, show_tab, splitter

_VIEWS: tuple[type[View], ...] = (Timeline, PostMap, GeoMap, TermsTab, ComparisonTab, InfoboxView)
_FEW_COLUMNS = 7  # With more, the list needs more of the room.
_MOST_PREPARED = 50_000
_PREPARING_SECONDS, _PREPARING_BATCH = 0.01, 10

Cause = Literal["candidates", "filter", "sort"]
Listed = tuple[Sequence[Candidate], FilterOptions | None, list[bool]]


def _identity(candidate: Candidate) -> Hashable:
    return str(candidate.details["id"]) if "id" in candidate.details else id(candidate)


class Browser(QWidget):
    current_changed = Signal(object)  # To this candidate, or None. An edit of it counts.
    selection_changed = Signal()
    listed = Signal()  # The list has caught up with its candidates, filter and sort.

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.filters, self.table, self.detail = FilterBar(), CandidateTable(), Detail(shell)
        self.views, self.problem = QTabWidget(), label(role="muted", wrap=True)
        self.views.addTab(self.table, "List")
        self.pictures = [view(shell) for view in _VIEWS]
        for picture in self.pictures:
            picture.picked.connect(self.table.go)
            self.views.setTabVisible(self.views.addTab(picture, picture.title), False)
        self.current: Candidate | None = None
        self.filter = CandidateFilter()  # The latest that was valid, with the sort.
        self.is_ready = True  # False while the list is behind, when `current` may be out of date.
        self._explorer: Explorer | None = None
        self._all: Sequence[Candidate] = []
        self._is_new = self._is_first = False  # Whether the candidates have yet to be listed, and are of a new source.
        self._sought: str | None = None
        self._first_view = ""
        self._prepared = 0
        self._idle = QTimer(self, interval=1)
        self._idle.timeout.connect(self._prepare_some)
        self.filters.changed.connect(lambda: self._request("filter"))
        self.table.sort_changed.connect(lambda: self._request("sort"))
        self.table.moved.connect(self._show)
        self.table.selectionModel().selectionChanged.connect(lambda *_: self.selection_changed.emit())
        self._left = column((self.views, 1), spacing=2)
        self._halves = splitter((panel(self._left), 5), (self.detail, 3))
        self.setLayout(column(self.filters, self.problem, (self._halves, 1), spacing=4))
        self.setFocusProxy(self.table)
        self.clear()

    @property
    def shown(self) -> Sequence[Candidate]:
        return self.table.candidates

    @property
    def count(self) -> str:
        if not self._explorer:
            return ""
        kind = self._explorer.kind
        if len(self.shown) == len(self._all):
            return kind.count_of(self._all)
        return f"{len(self.shown):,} of {kind.count(len(self._all))}"

    @property
    def is_preparing(self) -> bool:
        """Whether it is still reading headlines ahead of their use."""
        return self._idle.isActive()

    def selected(self) -> list[Candidate]:
        """In the order of the list."""
        return [self.shown[at] for at in self.table.selected_rows()]

    def selected_articles(self) -> list[str]:
        """The ids of those that are selected among the current candidate's."""
        return self.detail.pane.list.selected()

    def add_above_list(self, widget: QWidget) -> None:
        self._left.insertWidget(self._left.count() - 1, widget)

    def clear(self) -> None:
        """Forget the candidates, the filters and the sort, ahead of another run."""
        self._shell.jobs.drop(self)
        self._idle.stop()
        self._explorer, self._all, self._sought, self._is_first = None, [], None, True
        self.filter, self.is_ready = CandidateFilter(), True
        self.filters.clear()
        self.problem.hide()
        self.table.sort = ""
        self.table.show_candidates(None, [], [])
        for picture in self.pictures:
            picture.withdraw()
        self._show(-1)
        self.listed.emit()

    def show_candidates(self, explorer: Explorer, candidates: Sequence[Candidate]) -> None:
        """The filters, the sort, the selection and the scroll position stay, unless the kind is another."""
        if self._explorer and self._explorer.kind != explorer.kind:
            self.clear()
        self._explorer, self._all, self._is_new, self._prepared = explorer, candidates, True, 0
        self._request("candidates")

    def show_view(self, title: str) -> None:
        """Turn to a tab, now or as soon as the candidates are listed."""
        if self._is_first:
            self._first_view = title
        else:
            show_tab(self.views, title)

    def go_to(self, id_: str) -> None:
        """Make the candidate with this id the current one. Filters that hide it are cleared."""
        self._sought = id_
        if self.is_ready:
            self._seek()

    def _seek(self) -> None:
        id_, self._sought = self._sought, None
        at = next((at for at, found in enumerate(self.shown) if _identity(found) == id_), None)
        if at is not None:
            self.table.select(at)
            self._show(at)
        elif found := next((found for found in self._all if _identity(found) == id_), None):
            self.filters.clear(with_rejected=found.details.get("status") == "rejected")
            self._sought = id_
            self._request("filter")

    def _request(self, cause: Cause) -> None:
        if not (explorer := self._explorer):
            return
        try:
            self.filter = self.filters.value(self.table.sort)
            self.problem.hide()
        except StoryjudgeError as error:  # Such as a day that is half typed. The last good filter holds meanwhile.
            self.filter = replace(self.filter, sort=self.table.sort)
            self.problem.setText(str(error))
            self.problem.show()
        candidates, wanted, is_new = self._all, self.filter, self._is_new

        def work(project: Project, _: object) -> Listed:
            project.prepare_descriptions()  # The rows will need it, and here it holds nothing up.
            own = explorer.on(project.articles)
            if not is_new:
                return own.matching(candidates, wanted), None, []
            fitting = [view.fits(own.kind, candidates) for view in _VIEWS]
            return own.matching(candidates, wanted), own.filter_options(candidates), fitting

        self.is_ready = False
        self._shell.read(self, work, lambda listed: self._list(explorer, cause, *listed), self._refuse)

    def _refuse(self, error: Exception) -> None:
        """An edit has taken away what was filtered or sorted by."""
        self.is_ready = True
        if not isinstance(error, StoryjudgeError) or self.filter == CandidateFilter():
            self._shell.fail(error)
            return
        self.filters.clear()
        self.table.sort = ""
        self._request("filter")

    def _list(
        self,
        explorer: Explorer,
        cause: Cause,
        shown: Sequence[Candidate],
        options: FilterOptions | None,
        fitting: list[bool],
    ) -> None:
        table = self.table
        row, top = max(0, table.row), table.verticalScrollBar().value()
        current, selected = self.current and _identity(self.current), set(map(_identity, self.selected()))
        if options:
            self.filters.offer(options)
            self._offer_tabs(fitting)
        table.show_candidates(explorer, explorer.columns(self._all) if options else table.columns, shown)
        if self._is_first and len(table.columns) > _FEW_COLUMNS:
            self._halves.setSizes([6800, 3200])
        for tab, picture in enumerate(self.pictures, 1):
            if self.views.isTabVisible(tab):
                picture.current = -1  # A position in the old list.
                picture.offer(explorer, shown, self._all)
        kept = set() if cause == "sort" else selected | {current}  # After a sort, one wants to see the top.
        rows = {key: at for at, key in enumerate(map(_identity, shown)) if key in kept} if kept else {}
        # After an edit, the row that follows takes the place of one that has gone.
        row = rows.get(current, min(rows.values(), default=min(row if cause == "candidates" else 0, len(shown) - 1)))
        if shown:
            table.select(row, rows.values(), top if cause == "candidates" else None)
        self._is_new = self._is_first = False
        self.is_ready = True
        self._show(row)
        if self._all and not shown:
            self.detail.about.setText(f"No {explorer.kind.noun} passes the filters.")
        if len(self._all) <= _MOST_PREPARED:
            self._idle.start()
        self.listed.emit()
        if self._sought is not None and self.is_ready:
            self._seek()

    def _offer_tabs(self, fitting: list[bool]) -> None:
        if (tab := self.views.currentIndex()) and not fitting[tab - 1]:
            self.views.setCurrentIndex(0)
        for tab, (picture, fits) in enumerate(zip(self.pictures, fitting, strict=True), 1):
            self.views.setTabVisible(tab, fits)
            if fits and picture.is_preferred and self._is_first:
                self.views.setCurrentIndex(tab)
        show_tab(self.views, self._first_view)
        self._first_view = ""

    def _show(self, at: int) -> None:
        found = self.shown[at] if at >= 0 else None
        is_same, self.current = found == self.current, found
        if found is None or self._explorer is None:
            self.detail.clear()
        elif not is_same:
            self.detail.show_candidate(self._explorer, found)
        for tab, picture in enumerate(self.pictures, 1):
            if self.views.isTabVisible(tab):
                picture.select(at)
        if not is_same:
            self.current_changed.emit(found)

    def _prepare_some(self) -> None:
        """In spare moments, so that even the first sort by headline is immediate. A thread would slow the painting."""
        if (
            self._explorer is None
            or self._shell.opened is None
            or self._prepared >= len(self._all)
            or not self.isVisible()
        ):
            self._idle.stop()
            return
        end = time.perf_counter() + _PREPARING_SECONDS
        while not self._shell.jobs.running and self._prepared < len(self._all) and time.perf_counter() < end:
            self._explorer.prepare(self._all[self._prepared : self._prepared + _PREPARING_BATCH])
            self._prepared += _PREPARING_BATCH
