"""How far each judge has come."""

import statistics
from collections import defaultdict

from storyjudge.judging.ballots import Ballots
from storyjudge.judging.model import Judgment
from storyjudge.model.results import Cell, Row, Table
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.tasks import TaskStore


def dashboard(ballots: Ballots) -> Table:
    task, tasks = ballots.task, TaskStore(ballots.store)
    work: defaultdict[str, list[Judgment]] = defaultdict(list)
    for row in ballots.standing:
        if not row.adjudicated and row.status != "withdrawn":
            work[row.judge].append(row)
    total, rows = len(tasks.item_ids(task)), []
    for judge in JudgmentStore(ballots.store).judges(task):
        answered = [row for row in work[judge] if row.status == "answered"]
        times = [row.seconds for row in answered if row.seconds is not None]
        pace = f"{statistics.median(times):.1f}" if times else None
        cells: list[Cell]
        if task.way == "grouping":
            partition = ballots.partitions.get(judge)
            dealt_with = len(ballots.groupings.get(judge, ()))
            cells = [judge, total, dealt_with, len(answered), pace, "yes" if partition and partition.finished else "no"]
        else:
            share = len(tasks.item_ids(task, judge)) if task.judges else total
            cells = [judge, share, len(answered), len(work[judge]) - len(answered), share - len(work[judge]), pace]
            if ballots.checks:
                checked = [
                    row.answer["q1"] == ballots.checks[row.item] for row in answered if row.item in ballots.checks
                ]
                cells.append(f"{sum(checked)} of {len(checked)}")
        if ballots.conflicts:
            cells.append(sum(conflict.judge == judge for conflict in ballots.conflicts))
        rows.append(Row(cells))
    if task.way == "grouping":
        columns = ["Judge", "Articles", "Dealt with", "Steps", "Median seconds", "Finished"]
    else:
        columns = ["Judge", "Items", "Answered", "Skipped", "Left", "Median seconds"]
        columns += ["Checks right"] * bool(ballots.checks)
    if ballots.conflicts:
        columns.append("In conflict")
    return Table("progress", f"Progress of {task.name}", columns, rows)
