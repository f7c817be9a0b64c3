"""The rows that a file's answers add to a task."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from storyjudge.formats.judgments import Rating
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import NO_ANSWER, Answer
from storyjudge.model.imports import ColumnRoles, ImportReport
from storyjudge.model.items import Item
from storyjudge.model.judgments import IMPORTED, Judgment, new_judgment, stamps
from storyjudge.model.labels import label_key
from storyjudge.model.problems import Refusal
from storyjudge.model.standing import Voice, by_voice, heads, standing
from storyjudge.model.wording import counted
from storyjudge_engine.errors import StoryjudgeError

_FEWEST_SLIPS, _SLIPS_SHARE = 2, 0.05


@dataclass
class ImportedJudgments(ImportReport[ColumnRoles]):
    added: int = 0
    changed: int = 0
    already_present: int = 0
    repeated: int = 0  # Rows followed in the same import by another for that item and judge.
    articles_added: int = 0

    @property
    def good(self) -> int:
        return self.added + self.changed

    @property
    def summary(self) -> str:
        text = f"Added {counted(self.added, 'judgment')}; {self.changed:,} changed; "
        text += f"{self.already_present:,} already present"
        text += f"; {self.refused:,} refused." if self.refused else "."
        if self.repeated:
            text += f" {counted(self.repeated, 'row')} gave way to a later one for the same item and judge."
        if self.articles_added:
            text += f" {counted(self.articles_added, 'text')} that the project lacked became articles."
        return text


def _contradicts(later: Rating, earlier: Rating) -> bool:
    if later.is_skip or earlier.is_skip:
        return False
    ours, theirs = ({**one.labels, "": one.label} for one in (later, earlier))
    shared = (name for name in ours if ours[name] and theirs.get(name))
    return later.answer != earlier.answer or any(label_key(ours[name]) != label_key(theirs[name]) for name in shared)


def _combined(earlier: Rating, later: Rating) -> Rating:
    labels = {**earlier.labels, **later.labels}
    return earlier if later.is_skip else later._replace(label=later.label or earlier.label, labels=labels)


def _one_for_each_voice(
    ratings: Sequence[Rating], counts: ImportedJudgments
) -> tuple[dict[str | None, dict[str, Rating]], dict[Voice, list[Rating]]]:
    """By judge, the answer about each item; and the other sides of the conflicts in our own exports."""
    last: defaultdict[str | None, dict[str, Rating]] = defaultdict(dict)
    rivals: dict[Voice, list[Rating]] = {}
    second_thoughts = []
    for rating in ratings:
        judge = None if rating.adjudicated else rating.judge
        earlier = last[judge].setdefault(rating.item, rating)
        if earlier is rating:
            continue
        if rating.in_conflict:
            rivals.setdefault((rating.item, judge), []).append(rating)
        elif _contradicts(rating, earlier):
            second_thoughts.append((last[judge], rating))
        else:  # It says the same, or answers another question.
            last[judge][rating.item] = _combined(earlier, rating)
            counts.repeated += not rating.labels or not rating.labels.keys().isdisjoint(earlier.labels)
    # A few are corrections. Many are another round of coding, or other items under the same ids.
    are_corrections = len(second_thoughts) <= max(_FEWEST_SLIPS, _SLIPS_SHARE * len(ratings))
    for own, rating in second_thoughts:
        before = own[rating.item].refusal("")
        other = before.where if before.file == rating.file else f"{before.file}, {before.where}"
        problem = rating.refusal(f"{rating.judge} already answered item {rating.item} otherwise, at {other}")
        if are_corrections:
            counts.note(f"{problem.file}, {problem.where}", f"{problem.reason}; the later answer stands")
            counts.repeated += 1
            own[rating.item] = _combined(own[rating.item], rating)
        else:
            counts.refuse(problem)
    return last, rivals


def new_rows(
    task: Task,
    items: Mapping[str, Item],
    history: Sequence[Judgment],
    path: Path,
    ratings: Sequence[Rating],
    counts: ImportedJudgments,
) -> list[Judgment]:
    last, rivals = _one_for_each_voice(ratings, counts)
    earlier, rows, new_stamps = by_voice(history), [], stamps()
    answer_of = _answer_reader(task, items)
    # Judge by judge, as the store's index has them. A crowd's rows go in far faster so.
    judges = sorted(last, key=lambda judge: judge or "")
    for key, latest in (((item, judge), rating) for judge in judges for item, rating in last.pop(judge).items()):
        given = (latest, *rivals[key]) if rivals and key in rivals else (latest,)
        said = earlier.get(key) if earlier else None
        old = [row for row in standing(said) if row.status != "withdrawn"] if said else ()
        for rating in given:
            try:
                answer = answer_of(rating, old[0].answer if old else NO_ANSWER)
            except StoryjudgeError as error:
                counts.refuse(Refusal(rating.file or path.name, rating.line, error))
                continue
            if old:
                same = any(row.answer == answer and rating.note in ("", row.note) for row in old)
                if answer is NO_ANSWER or (same and len(old) == len(given)):
                    counts.already_present += 1
                    continue
                counts.changed += 1
            else:
                counts.added += 1
            if said:
                superseded = tuple(row.id for row in heads(said))
                id_, created = next(stamps(max(row.created for row in said)))
            else:
                superseded, (id_, created) = (), next(new_stamps)
                created = min(rating.created, created) if rating.created else created
            status = "skipped" if answer is NO_ANSWER else "answered"
            whose = id_, task.id, rating.item, rating.judge, rating.adjudicated
            what = status, answer, rating.note, rating.seconds, IMPORTED, task.revision
            rows.append(Judgment._make((*whose, *what, superseded, created)))
    return rows


def given_item(task: Task, items: Mapping[str, Item], rating: Rating) -> Item:
    if (item := items.get(rating.item)) is None:
        raise StoryjudgeError(f"the task {task.name!r} has no item {rating.item}")
    if not rating.adjudicated and not task.may_answer(rating.judge, item):
        raise StoryjudgeError(f"item {item.id} was not given to {rating.judge}")
    return item


def _answer_reader(task: Task, items: Mapping[str, Item]) -> Callable[[Rating, Answer], Answer]:
    """What a row says, given the judge's standing answer."""
    asks_one_label = len(task.questions) == 1 and task.kind.is_label
    by_label: dict[str, Answer] = {}

    def answer_of(rating: Rating, standing: Answer) -> Answer:
        item = given_item(task, items, rating)
        if not asks_one_label or rating.answer is not NO_ANSWER or rating.labels:
            return _whole_answer(task, items, item, rating, standing)
        if rating.label not in by_label:  # The usual case, in which a label is the whole answer.
            by_label[rating.label] = task.from_rating(rating)
        return by_label[rating.label]

    return answer_of


def _whole_answer(task: Task, items: Mapping[str, Item], item: Item, rating: Rating, standing: Answer) -> Answer:
    given = task.from_rating(rating)
    if not given:
        return NO_ANSWER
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
    return task.complete(item, standing | given, partial=True)
