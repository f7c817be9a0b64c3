"""Taking a file's judgments into a task."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from storyjudge.exchange.imported_tasks import task_for
from storyjudge.exchange.incoming import Incoming, from_annotations, from_qrels
from storyjudge.formats.judgments import Rating, read_ratings
from storyjudge.formats.tools import trec
from storyjudge.formats.tools.choosing import read_annotations
from storyjudge.judging.answers import complete, entry_key
from storyjudge.judging.conflicts import last_steps
from storyjudge.judging.model import IMPORTED, SPANS, Answer, Item, Judgment, Level, Task
from storyjudge.judging.partition import Partition
from storyjudge.judging.regions import check_ruling, groups_within, joined
from storyjudge.kinds import LABELS
from storyjudge.model.labels import Spellings, label_key
from storyjudge.model.problems import bad_line
from storyjudge.model.standing import Voice, all_standing, by_voice, heads, standing
from storyjudge.model.wording import counted
from storyjudge.store.articles import ArticleStore
from storyjudge.store.backups import Backups
from storyjudge.store.bulk import bulk_write
from storyjudge.store.database import Store
from storyjudge.store.judgments import JudgmentStore, new_judgment
from storyjudge.store.tasks import TaskStore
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


def _read(store: Store, path: Path, encoding: str | None, part: str | None) -> Incoming:
    if trec.recognises(path, encoding):
        return from_qrels(path, encoding)
    if (annotations := read_annotations(path, encoding)) is not None:
        return from_annotations(path, annotations, ArticleStore(store), part)
    return Incoming(LABELS, list(read_ratings(path, encoding)))


def import_judgments(
    store: Store,
    path: Path,
    name: str,
    level: Level | None,
    labels: Sequence[str],
    encoding: str | None,
    part: str | None,
) -> ImportedJudgments:
    incoming = _read(store, path, encoding, part)
    if not any(rating.label or rating.answer for rating in incoming.ratings):
        raise StoryjudgeError(f"{path.name} has no answers.")
    tasks = TaskStore(store)
    old, (task, new_items) = tasks.find(name), task_for(store, name, incoming, level, labels)
    items = {item.id: item for item in (*tasks.items(task), *new_items)}
    counts = ImportedJudgments(articles_added=len(incoming.new_articles))
    rows = _new_rows(store, path, task, items, incoming.ratings, counts)
    if not rows and not new_items and task == old:
        return counts
    Backups(store).make_before_import()
    with bulk_write(store):
        if incoming.new_articles:
            ArticleStore(store).add(incoming.new_articles)
        if old is None:
            tasks.add(task)
        elif task != old:
            tasks.add_revision(task)
        tasks.add_items(task, new_items)
        JudgmentStore(store).add_many(rows)
    return counts


def _new_rows(
    store: Store, path: Path, task: Task, items: dict[str, Item], ratings: Sequence[Rating], counts: ImportedJudgments
) -> list[Judgment]:
    spelling, options = Spellings(*JudgmentStore(store).judges(task)), _options(task)
    last: dict[Voice, list[Rating]] = {}
    for rating in ratings:
        key = rating.item, None if rating.adjudicated else spelling.usual(rating.judge)
        # Our own export has a row for each side of a conflict.
        last[key] = [*last.get(key, []), rating] if rating.in_conflict else [rating]
    counts.repeated = len(ratings) - sum(map(len, last.values()))
    history = JudgmentStore(store).history(task)
    earlier, rows = by_voice(history), []
    groupings: dict[str, list[Rating]] = {}
    for key, given in last.items():
        said = earlier.get(key, [])
        old = [row for row in standing(said) if row.status != "withdrawn"] if said else []
        for rating in given:
            judge = key[1] or rating.judge
            try:
                answer = _answer(task, options, items, judge, rating, old[0].answer if old else {})
            except StoryjudgeError as error:
                raise bad_line(path, rating.line, error) from None
            if task.way == "grouping" and not rating.adjudicated:
                groupings.setdefault(judge, []).extend([rating] * bool(rating.label))
                continue
            same = any(row.answer == answer and rating.note in ("", row.note) for row in old)
            if old and (not answer or (same and len(old) == len(given))):
                counts.already_present += 1
                continue
            counts.changed += bool(old)
            counts.added += not old
            made = new_judgment(
                *(task, rating.item, judge, "answered" if answer else "skipped", answer),
                origin=IMPORTED,
                supersedes=heads(said) if said else (),
                note=rating.note,
                seconds=rating.seconds,
                adjudicated=rating.adjudicated,
            )
            rows.append(
                made._replace(created=min(rating.created, made.created)) if rating.created and not said else made
            )
    for judge, grouped in groupings.items():
        own = [row for row in history if row.judge == judge and not row.adjudicated]
        rows += _grouping_steps(task, list(items.values()), own, judge, grouped, counts)
    return rows


def _answer(
    task: Task, options: dict[str, str], items: dict[str, Item], judge: str, rating: Rating, standing: Answer
) -> dict[str, Any]:
    if task.way == "grouping" and rating.adjudicated:
        check_ruling(rating.answer, items)
        return rating.answer
    if (item := items.get(rating.item)) is None:
        raise StoryjudgeError(f"the task {task.name!r} has no item {rating.item}")
    if not rating.adjudicated and (allowed := item.judges or task.judges) and judge not in allowed:
        raise StoryjudgeError(f"item {item.id} was not given to {judge}")
    if task.way == "grouping" or not (rating.label or rating.answer):
        return {}
    if not task.questions and rating.label:
        raise StoryjudgeError(f"the task {task.name!r} takes spans, not labels")
    chosen = (
        {"q1": options.get(label_key(rating.label)) or task.questions[0].option(rating.label).id}
        if rating.label
        else {}
    )
    if task.kind is LABELS and len(task.questions) == 1 and chosen:
        return chosen
    return complete(task, item, _over(standing, rating.answer | chosen))


def _over(standing: Answer, given: Answer) -> dict[str, Any]:
    """What a file cannot hold, such as a form's corrections or a mark's point, stays as the judge left it."""
    answer = {**standing, **given}
    if SPANS in given and SPANS in standing:
        known = {entry_key(SPANS, span): span for span in standing[SPANS]}
        with suppress(KeyError, TypeError, AttributeError):  # `complete` says what is wrong with the spans.
            answer[SPANS] = [known.get(entry_key(SPANS, span), {}) | span for span in given[SPANS]]
    return answer


def _options(task: Task) -> dict[str, str]:
    """The first question's answers by label, and by the 1 and 0 that stand for yes and no in qrels."""
    options = [option for question in task.questions[:1] for option in question.options]
    grades = {str(int(option.id == "yes")): option.id for option in options if option.id in ("yes", "no")}
    return grades | {label_key(option.label): option.id for option in options}


def _grouping_steps(
    task: Task, items: list[Item], history: list[Judgment], judge: str, ratings: list[Rating], counts: ImportedJudgments
) -> list[Judgment]:
    """The steps that would have made the judge's groups, where they do not have them already."""
    groups: dict[str, list[Rating]] = {}
    for rating in ratings:
        groups.setdefault(rating.label, []).append(rating)
    known = Partition(items, (rows[0] for rows in all_standing(history).values())).judged()
    present = set(map(tuple, joined(groups_within(known, known))))
    rows: list[Judgment] = []
    for group in groups.values():
        articles = [rating.item for rating in group]
        if tuple(sorted(articles)) in present:
            counts.already_present += len(articles)
            continue
        counts.changed += sum(article in known for article in articles)
        counts.added += sum(article not in known for article in articles)
        steps = [{"do": "split", "articles": articles}]
        steps += (
            [{"do": "name", "articles": articles[:1], "name": group[0].more["name"]}]
            if group[0].more.get("name")
            else []
        )
        for step in steps:
            step["after"] = [rows[-1].item] if rows else last_steps(history)
            after = (rows or history)[-1].created if rows or history else 0
            rows.append(new_judgment(task, uuid4().hex, judge, "answered", step, origin=IMPORTED, after=after))
    return rows
