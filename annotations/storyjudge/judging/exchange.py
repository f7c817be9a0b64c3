"""Judgments as rows of a file: item, judge, label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import uuid4

from storyjudge.formats.judgments import Rating, read_ratings
from storyjudge.formats.labels import Spellings, label_key
from storyjudge.formats.rows import Row, bad_line, write_rows
from storyjudge.judging.answers import complete
from storyjudge.judging.ballots import Ballots
from storyjudge.judging.log import IMPORTED
from storyjudge.judging.model import Item, Level, Task
from storyjudge.judging.questions import make_question, sorted_labels, with_labels
from storyjudge.kinds import LABELS
from storyjudge.store.articles import Articles
from storyjudge.store.database import Store, now
from storyjudge.store.judgments import JudgmentStore, latest, new_judgment
from storyjudge.store.tasks import TaskStore
from storyjudge.wording import counted
from storyjudge_engine.errors import StoryjudgeError


@dataclass
class ImportedJudgments:
    added: int = 0
    changed: int = 0
    already_present: int = 0
    repeated: int = 0  # Rows followed in the same file by another for that item and judge.

    def __str__(self) -> str:
        text = f"Added {counted(self.added, 'judgment')}; {self.changed:,} changed; "
        text += f"{self.already_present:,} already present."
        if self.repeated:
            text += f" {counted(self.repeated, 'row')} gave way to a later one for the same item and judge."
        return text


def import_judgments(
    store: Store, path: Path, name: str, level: Level | None, labels: Sequence[str], encoding: str | None
) -> ImportedJudgments:
    ratings = list(read_ratings(path, encoding))
    if not any(rating.label or rating.answer for rating in ratings):
        raise StoryjudgeError(f"{path.name} has no answers.")
    with store.writing():
        task = _task_for(store, name, ratings, level, labels)
        spelling = Spellings(*JudgmentStore(store).judges(task))
        last = {
            (rating.item, None if rating.adjudicated else spelling.usual(rating.judge)): rating for rating in ratings
        }
        items = {item.id: item for item in TaskStore(store).items(task)}
        standing, rows = latest(JudgmentStore(store).history(task)), []
        options = {label_key(option.label): option.id for question in task.questions[:1] for option in question.options}
        counts = ImportedJudgments(repeated=len(ratings) - len(last))
        for key, rating in last.items():
            judge, old = key[1] or rating.judge, standing.get(key)
            try:
                answer = _answer(task, options, items.get(rating.item), judge, rating)
            except StoryjudgeError as error:
                raise bad_line(path, rating.line, str(error).rstrip(".")) from None
            had = old is not None and old.status != "withdrawn"
            if old and had and (not answer or (old.answer == answer and rating.note in ("", old.note))):
                counts.already_present += 1
                continue
            counts.changed += had
            counts.added += not had
            rows.append(
                new_judgment(
                    *(task, rating.item, judge, "answered" if answer else "skipped", answer),
                    origin=IMPORTED,
                    supersedes=old,
                    note=rating.note,
                    seconds=rating.seconds,
                    adjudicated=rating.adjudicated,
                )
            )
        JudgmentStore(store).add(rows)
    return counts


def _task_for(store: Store, name: str, ratings: list[Rating], level: Level | None, order: Sequence[str]) -> Task:
    """The task of that name. One that was made by an import grows to take the file's items and labels."""
    tasks = TaskStore(store)
    task = tasks.find(name)
    if task is None:
        question = make_question(0, LABELS.question, order, level or "nominal")
        private = {"imported": True, "ordered": bool(order)}
        task = Task(
            str(uuid4()), tasks.check_new_name(name), LABELS, "verdict", (), 0, now(), private, 0, (question,), ""
        )
        tasks.add(task, [])
    if task.way == "grouping":
        raise StoryjudgeError(f"{name!r} is a grouping task. Its judges' work comes back by merging their packets.")
    if level and task.questions and level != task.questions[0].level:
        raise StoryjudgeError(f"The task {name!r} is at the {task.questions[0].level} level. Import under a new name.")
    if not task.private.get("imported"):
        return task
    question = task.questions[0]
    known = {label_key(option.label) for option in question.options}
    new = [
        label for label in sorted_labels(r.label for r in reversed(ratings) if r.label) if label_key(label) not in known
    ]
    if new and not task.private["ordered"]:
        question = with_labels(question, new)
        if question.level == "ordinal" and any(option.value is None for option in question.options):
            raise StoryjudgeError(
                "Ordinal labels that are not numbers need their order: give --label for each, lowest first."
            )
        task = replace(task, revision=task.revision + 1, questions=(question,))
        tasks.add_revision(task)
    present = set(tasks.item_ids(task))
    checks = {rating.item: label_key(rating.check) for rating in ratings if rating.check}
    ids = [id_ for id_ in dict.fromkeys(rating.item for rating in ratings) if id_ not in present]
    shown = {article.id: {"title": article.headline} for article in Articles(store).get(ids)}
    tasks.add_items(
        task,
        [Item(id_, (id_,) * (id_ in shown), {"item": id_}, shown.get(id_, {}), None, checks.get(id_)) for id_ in ids],
    )
    return task


def _answer(task: Task, options: dict[str, str], item: Item | None, judge: str, rating: Rating) -> dict[str, Any]:
    if item is None:
        raise StoryjudgeError(f"the task {task.name!r} has no item {rating.item}")
    if not rating.adjudicated and (allowed := item.judges or task.judges) and judge not in allowed:
        raise StoryjudgeError(f"item {item.id} was not given to {judge}")
    chosen = {}
    if rating.label and task.questions:
        first = task.questions[0]
        chosen[first.id] = options.get(label_key(rating.label)) or first.option(rating.label).id
    if task.private.get("imported") or not (chosen or rating.answer):
        return chosen
    return complete(task, item, rating.answer | chosen)


def export_judgments(ballots: Ballots, path: Path) -> int:
    return write_rows(path, lambda: _rows(ballots), ["item", "judge", "label"])


def _rows(ballots: Ballots) -> Iterator[Row]:
    task = ballots.task
    if task.way == "grouping":
        for judge, grouping in ballots.groupings.items():
            names = ballots.partitions[judge].names
            for article, group in grouping.items():
                yield {"item": article, "judge": judge, "label": str(group)} | (
                    {"name": names[group]} if group in names else {}
                )
        return
    labels = task.questions[0].labels() if task.questions else {}
    for row in ballots.standing:
        if row.status == "withdrawn":
            continue
        more = {
            "note": row.note,
            "seconds": row.seconds,
            "adjudicated": bool(row.adjudicated),
            "check": labels.get(ballots.checks.get(row.item, "")),
            "article_ids": ballots.items[row.item].article_ids,
            "answer": row.answer if row.answer.keys() - {"q1"} else None,
            "time": datetime.fromtimestamp(row.created // 10**6, UTC).isoformat(),
        }
        label = labels.get(row.answer.get("q1", ""))
        yield {"item": row.item, "judge": row.judge, "label": label} | {
            name: value for name, value in more.items() if value
        }
