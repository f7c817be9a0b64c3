"""How far each judge has come."""

from collections import defaultdict

from storyjudge.kinds.ways.ballots import Ballots
from storyjudge.model.judgments import Judgment
from storyjudge.model.results import Row, Table
from storyjudge.store.database import Store
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.tasks import TaskStore


def progress_table(store: Store, ballots: Ballots) -> Table:
    task, tasks = ballots.task, TaskStore(store)
    work: defaultdict[str, list[Judgment]] = defaultdict(list)
    for row in ballots.standing:
        if not row.adjudicated and row.status != "withdrawn":
            work[row.judge].append(row)
    total, rows = len(tasks.item_ids(task)), []
    columns = ["Judge", *ballots.progress("", [], 0)]
    if ballots.conflicts:
        columns.append("In conflict")
    for judge in JudgmentStore(store).judges(task):
        share = len(tasks.item_ids(task, judge)) if judge in task.all_judges and not task.is_model(judge) else total
        cells = {"Judge": judge, **ballots.progress(judge, work[judge], share)}
        cells["In conflict"] = sum(conflict.judge == judge for conflict in ballots.conflicts)
        rows.append(Row([cells[column] for column in columns]))
    return Table("progress", f"Progress of {task.name}", columns, rows)
