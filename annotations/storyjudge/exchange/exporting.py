"""A task's judgments as our own rows. In JSON Lines they carry all that is needed to make the task again."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from storyjudge.formats.columns import Row
from storyjudge.formats.tools.choosing import tool_for
from storyjudge.formats.writing import is_json_lines, write_rows
from storyjudge.judging.ballots import Ballots
from storyjudge.judging.model import Judgment
from storyjudge.kinds import LABELS

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def export_judgments(ballots: Ballots, path: Path, format: str | None) -> int:
    if tool := tool_for(path, format):
        from storyjudge.exchange.outgoing import write_judgments

        return write_judgments(path, tool, ballots)
    return write_rows(path, lambda: _rows(ballots, is_json_lines(path)), ["item", "judge", "label"])


def _rows(ballots: Ballots, whole: bool) -> Iterator[Row]:
    task, described = ballots.task, set[str]()
    for row in _grouping_rows(ballots) if task.way == "grouping" else _answer_rows(ballots):
        if whole and not described:
            row["task"] = {
                "kind": task.kind.name,
                "way": task.way,
                "questions": task.questions,
                "guidelines": task.guidelines,
            }
        if (
            whole
            and row["item"] not in described
            and task.kind is not LABELS
            and (item := ballots.items.get(row["item"]))
        ):
            row["claim"] = {"fields": {} if task.way == "grouping" else item.fields, "shown": item.shown}
        described.add(row["item"])
        yield row


def _grouping_rows(ballots: Ballots) -> Iterator[Row]:
    for judge, grouping in ballots.groupings.items():
        names, numbers = ballots.partitions[judge].names, dict[int, int]()
        for article, group in grouping.items():
            row = {"item": article, "judge": judge, "label": str(numbers.setdefault(group, len(numbers) + 1))}
            yield row | ({"name": names[group]} if group in names else {})
    yield from (_row(ruling, None, {}) for ruling in ballots.rulings.values())


def _answer_rows(ballots: Ballots) -> Iterator[Row]:
    labels = ballots.task.questions[0].labels() if ballots.task.questions else {}
    rivals = {row.id: row for conflict in ballots.conflicts for row in conflict.choices}
    for row in sorted([*ballots.standing, *rivals.values()], key=lambda row: (row.item, row.judge, row.adjudicated)):
        if row.status != "withdrawn":
            more = {
                "check": labels.get(ballots.checks.get(row.item, "")),
                "article_ids": ballots.items[row.item].article_ids,
                "conflict": row.id in rivals,
            }
            yield _row(row, labels.get(row.answer.get("q1", "")), more)


def _row(row: Judgment, label: str | None, more: Row) -> Row:
    more = more | {
        "note": row.note,
        "seconds": row.seconds,
        "adjudicated": bool(row.adjudicated),
        "answer": row.answer if row.answer.keys() - {"q1"} else None,
        "time": (_EPOCH + timedelta(microseconds=row.created)).isoformat(),
    }
    return {"item": row.item, "judge": row.judge, "label": label} | {
        name: value for name, value in more.items() if value
    }
