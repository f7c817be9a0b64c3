"""Results that are worked out in another process. The items behind their rows stay there until they are asked for."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from uuid import uuid4

from storyjudge import Project, Result
from storyjudge.model.results import Case, Row
from storyjudge_engine.progress import Progress

_MOST_KEPT = 3

_kept: dict[str, Result] = {}


class Analysis:
    def __init__(self, work: Callable[[Project, Progress], Result]) -> None:
        self._work, self._key = work, uuid4().hex

    def figures(self, project: Project, progress: Progress) -> Result:
        """A row's `behind` says only that it has some items."""
        whole = self._whole(project, progress)
        tables = [
            replace(t, rows=[Row(row.cells, row.behind and list) for row in t.rows]) if t.has_items else t
            for t in whole.tables
        ]
        return replace(whole, tables=tables)

    def cases(self, table: str, row: int, project: Project, progress: Progress) -> Sequence[Case]:
        behind = self._whole(project, progress).table(table).rows[row].behind
        return behind() if behind else []

    def _whole(self, project: Project, progress: Progress) -> Result:
        if self._key not in _kept:
            for old in list(_kept)[: 1 - _MOST_KEPT]:
                del _kept[old]
            _kept[self._key] = self._work(project, progress)
        return _kept[self._key]
