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
from storyjudge.formats.labels import Spellings, label_key
from storyjudge.formats.problems import bad_line
from storyjudge.formats.tools import trec
from storyjudge.formats.tools.choosing import read_annotations
from storyjudge.judging.answers import complete, entry_key
from storyjudge.judging.ballots import Ballots
from storyjudge.judging.log import IMPORTED
from storyjudge.judging.model import SPANS, Answer, Item, Judgment, Level, Task
from storyjudge.judging.regions import check_ruling, groups_within, joined
from storyjudge.kinds import LABELS
from storyjudge.store.articles import Articles
from storyjudge.store.database import Store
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
        return from_annotations(path, annotations, Articles(store), part)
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
    with store.writing():
        incoming = _read(store, path, encoding, part)
        ratings = incoming.ratings
        if not any(rating.label or rating.answer for rating in ratings):
            raise StoryjudgeError(f"{path.name} has no answers.")
        task = task_for(store, name, incoming, level, labels)
        spelling = Spellings(*JudgmentStore(store).judges(task))
        last = {
            (rating.item, None if rating.adjudicated else spelling.usual(rating.judge)): rating for rating in ratings
        }
        items = {item.id: item for item in TaskStore(store).items(task)}
        standing, rows = latest(JudgmentStore(store).history(task)), []
        options = _options(task)
        counts = ImportedJudgments(repeated=len(ratings) - len(last), articles_added=incoming.articles_added)
        groupings: dict[str, list[Rating]] = {}
        for key, rating in last.items():
            judge, old = key[1] or rating.judge, standing.get(key)
            try:
                answer = _answer(task, options, items, judge, rating, old.answer if old else {})
            except StoryjudgeError as error:
                raise bad_line(path, rating.line, error) from None
            if task.way == "grouping" and not rating.adjudicated:
                groupings.setdefault(judge, []).extend([rating] * bool(rating.label))
                continue
            had = old is not None and old.status != "withdrawn"
            if old and had and (not answer or (old.answer == answer and rating.note in ("", old.note))):
                counts.already_present += 1
                continue
            counts.changed += had
            counts.added += not had
            made = new_judgment(
                *(task, rating.item, judge, "answered" if answer else "skipped", answer),
                origin=IMPORTED,
                supersedes=old,
                note=rating.note,
                seconds=rating.seconds,
                adjudicated=rating.adjudicated,
            )
            rows.append(
                made._replace(created=min(rating.created, made.created)) if rating.created and not old else made
            )
        if groupings:
            ballots = Ballots(store, task)
            rows += [step for judge in groupings for step in _grouping_steps(ballots, judge, groupings[judge], counts)]
        JudgmentStore(store).add(rows)
    return counts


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


def _grouping_steps(ballots: Ballots, judge: str, ratings: list[Rating], counts: ImportedJudgments) -> list[Judgment]:
    """The steps that would have made the judge's groups, where they do not have them already."""
    groups: dict[str, list[Rating]] = {}
    for rating in ratings:
        groups.setdefault(rating.label, []).append(rating)
    known = ballots.groupings.get(judge, {})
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
            after = rows[-1].created if rows else 0
            rows.append(new_judgment(ballots.task, uuid4().hex, judge, "answered", step, origin=IMPORTED, after=after))
    return rows
