"""Where each task stands, and the next thing to do."""

from collections.abc import Sequence
from datetime import datetime

from storyjudge.analysis.agreement import analyse
from storyjudge.kinds.ways.status import Action, TaskStatus
from storyjudge.kinds.ways.task import Task
from storyjudge.measures.resampling import Resampler
from storyjudge.model.results import Figure, Row, Table
from storyjudge.model.wording import counted
from storyjudge.store.articles import ArticleStore
from storyjudge.store.collections import CollectionStore
from storyjudge.store.database import Store
from storyjudge.store.tasks import TaskStore


def task_status(store: Store, task: Task) -> TaskStatus:
    tasks = TaskStore(store)
    ballots = tasks.ballots(task)
    shares = {judge: tasks.item_ids(task, judge) for judge in task.all_judges}
    left = {judge: 0 if task.is_model(judge) else ballots.left(judge, shares[judge]) for judge in task.judges}
    done, due = ballots.workload({judge: () if task.is_model(judge) else ids for judge, ids in shares.items()})
    packets = {judge: is_back for judge, is_back in tasks.packets(task).items() if judge in task.all_judges}
    disputes = len(ballots.disputes(ArticleStore(store).get).open())
    result = analyse(store, ballots, Resampler(0), in_detail=False)
    row = next(
        (row for row in result.table().rows if isinstance(row.cells[1], Figure) and row.cells[1].value is not None),
        None,
    )
    agreement = f"{row.cells[0]} {row.cells[1]}" if row else ""
    latest = max((row.created for row in ballots.history), default=0) // 10**6
    built = [gold for gold in CollectionStore(store, "gold").all() if gold.provenance.task == task.name]
    has_gold = any(datetime.fromisoformat(gold.created).timestamp() >= latest for gold in built)

    out = [judge for judge in task.judges if packets.get(judge) is False and left[judge]]
    behind = [judge for judge in task.judges if left[judge] and judge not in out]
    step: tuple[Action, str]
    if ballots.conflicts:
        step = "settle conflicts", f"Settle {counted(len(ballots.conflicts), 'conflict')} between copies"
    elif not task.course.closed and behind and packets:
        step = "write packets", f"Send a new packet to {', '.join(behind)}"
    elif not task.course.closed and out:
        step = "merge packets", f"Merge what comes back from {', '.join(out)}"
    elif not task.course.closed and done < due:
        step = "judge", f"Judge here, or write packets: {due - done:,} to go"
    elif disputes:
        step = "adjudicate", f"Settle {counted(disputes, 'dispute')}"
    elif task.estimates_scores:
        step = "nothing", "The scores are under Evaluate → Audit"
    elif ballots.by_item and not has_gold:
        step = "build gold", "Build the gold"
    else:
        step = "nothing", "Closed" if task.course.closed else "Done"
    return TaskStatus(task, done, due, packets, agreement, disputes, *step)


def overview_table(statuses: Sequence[TaskStatus]) -> Table:
    rows = []
    for one in statuses:
        packets = f"{sum(one.packets.values())} of {len(one.packets)} back" if one.packets else ""
        rows.append(
            Row(
                [
                    one.task.name,
                    one.task.kind.plural,
                    f"{one.done:,} of {one.due:,}",
                    packets,
                    one.agreement,
                    one.advice,
                ]
            )
        )
    return Table("overview", "Tasks", ["Task", "About", "Answered", "Packets", "Agreement", "Next"], rows)
