"""The rows that a file's answers add to a task."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from storyjudge.formats.judgments import Rating
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import NO_ANSWER, Answer
from storyjudge.model.items import Item
from storyjudge.model.judgments import IMPORTED, Judgment, new_judgment
from storyjudge.model.problems import bad_line
from storyjudge.model.standing import Voice, by_voice, heads, standing
from storyjudge.model.wording import counted
from storyjudge_engine.errors import StoryjudgeError


@dataclass
class ImportedJudgments:
    added: int = 0
    changed: int = 0
    already_present: int = 0
    repeated: int = 0  # Rows followed in the same file by another for that item and judge.
    articles_added: int = 0

    def __str__(self) -> str:
        text = f"Added {counted(self.added, 'judgment')}; {self.changed:,} changed; "
        text += f"{self.already_present:,} already present."
        if self.repeated:
            text += f" {counted(self.repeated, 'row')} gave way to a later one for the same item and judge."
        if self.articles_added:
            text += f" {counted(self.articles_added, 'text')} that the project lacked became articles."
        return text


def new_rows(
    task: Task,
    items: Mapping[str, Item],
    history: Sequence[Judgment],
    path: Path,
    ratings: Sequence[Rating],
    counts: ImportedJudgments,
) -> list[Judgment]:
    last: dict[Voice, list[Rating]] = {}
    for rating in ratings:
        key = rating.item, None if rating.adjudicated else rating.judge
        # Our own export has a row for each side of a conflict.
        last[key] = [*last.get(key, []), rating] if rating.in_conflict else [rating]
    counts.repeated += len(ratings) - sum(map(len, last.values()))
    earlier, rows = by_voice(history), []
    for key, given in last.items():
        said = earlier.get(key, [])
        old = [row for row in standing(said) if row.status != "withdrawn"] if said else []
        for rating in given:
            try:
                answer = _answer(task, items, rating, old[0].answer if old else NO_ANSWER)
            except StoryjudgeError as error:
                raise bad_line(path, rating.line, error) from None
            same = any(row.answer == answer and rating.note in ("", row.note) for row in old)
            if old and (not answer or (same and len(old) == len(given))):
                counts.already_present += 1
                continue
            counts.changed += bool(old)
            counts.added += not old
            made = new_judgment(
                *(task, rating.item, rating.judge, "answered" if answer else "skipped", answer),
                origin=IMPORTED,
                supersedes=heads(said) if said else (),
                note=rating.note,
                seconds=rating.seconds,
                adjudicated=rating.adjudicated,
            )
            if rating.created and not said:
                made = made._replace(created=min(rating.created, made.created))
            rows.append(made)
    return rows


def given_item(task: Task, items: Mapping[str, Item], rating: Rating) -> Item:
    if (item := items.get(rating.item)) is None:
        raise StoryjudgeError(f"the task {task.name!r} has no item {rating.item}")
    if task.may_answer_anything(rating.judge):
        return item
    if not rating.adjudicated and (allowed := item.judges or task.judges) and rating.judge not in allowed:
        raise StoryjudgeError(f"item {item.id} was not given to {rating.judge}")
    return item


def _answer(task: Task, items: Mapping[str, Item], rating: Rating, standing: Answer) -> Answer:
    item, given = given_item(task, items, rating), task.from_rating(rating)
    if not given or (task.kind.is_label and len(task.questions) == 1 and rating.label):
        return given
    if task.kind.scheme and "scheme_version" in rating.more:  # Our own export, perhaps under an earlier version.
        task.check(
            new_judgment(task, item.id, rating.judge, "answered", given, origin=IMPORTED, adjudicated=True), items
        )
        return task.upgraded(given)
    task.refuse_unknown(item, given)
    # What a file cannot hold, such as a form's corrections or a mark's point, stays as the judge left it.
    if given.spans and standing.spans:
        known = {span.key: span.values for span in standing.spans}
        given = replace(
            given, spans=tuple(replace(s, values={**known.get(s.key, {}), **s.values}) for s in given.spans)
        )
    return task.complete(item, standing | given)
