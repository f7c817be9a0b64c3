"""Tables of all that was ever said in a task, and of the conflicts between copies."""

from datetime import UTC, datetime, timedelta

from storyjudge.kinds.ways.ballots import Ballots
from storyjudge.model.judgments import Judgment
from storyjudge.model.results import Row, Table
from storyjudge.model.standing import by_voice, heads, standing
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store
from storyjudge.store.tasks import TaskStore


def _in_words(store: Store, ballots: Ballots, row: Judgment) -> str:
    if row.status != "answered":
        return row.status.capitalize()
    return ballots.task.in_words(ballots.items.get(row.item), row.answer, ArticleStore(store).in_words)


def _title(ballots: Ballots, item: str) -> str:
    return ballots.items[item].title if item in ballots.items else ""


def _when(row: Judgment) -> str:
    return f"{datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=row.created):%Y-%m-%d %H:%M:%S}"


def history_table(store: Store, ballots: Ballots) -> Table:
    rows, versions = [], TaskStore(store).scheme_versions(ballots.task)
    for said in by_voice(ballots.history).values():
        counting, latest = standing(said), {row.id for row in heads(said)}
        state = "standing" if len(counting) == 1 else "in conflict"
        for row in said:
            counts = row.id in latest and any((row.status, row.answer) == (one.status, one.answer) for one in counting)
            what = [_in_words(store, ballots, row), row.note, state if counts else "superseded"]
            version = [str(versions.get(row.revision, ""))] if versions else []
            rows.append(Row([row.item, _title(ballots, row.item), row.judge, *what, row.origin, _when(row), *version]))
    columns = ["Item", "Title", "Judge", "Answer", "Note", "State", "Origin", "Time (UTC)"]
    if versions:
        columns.append("Scheme's version")
    return Table("history", f"History of {ballots.task.name}", columns, rows)


def conflicts_table(store: Store, ballots: Ballots) -> Table:
    rows = [
        Row(
            [
                conflict.item,
                _title(ballots, conflict.item),
                conflict.judge,
                number,
                _in_words(store, ballots, row),
                row.note,
            ]
        )
        for conflict in ballots.conflicts
        for number, row in enumerate(conflict.choices, 1)
    ]
    columns = ["Item", "Title", "Judge", "Choice", "Answer", "Note"]
    return Table("conflicts", f"Conflicts in {ballots.task.name}", columns, rows)
