"""Which of a judge's rows count. Clocks may be wrong, so only what each row superseded decides."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from storyjudge.model.judgments import NOTE, UNDO, Judgment

Voice = tuple[str, str | None]  # An item and a judge. Adjudicators share one voice, under None.


def voice(row: Judgment) -> Voice:
    return row.item, None if row.adjudicated else row.judge


def by_voice(history: Iterable[Judgment]) -> dict[Voice, list[Judgment]]:
    found: dict[Voice, list[Judgment]] = {}
    for row in history:
        found.setdefault(voice(row), []).append(row)
    return found


def heads(rows: Sequence[Judgment]) -> list[Judgment]:
    """The rows that no other supersedes. There are several if the judge worked in several copies."""
    superseded = {id_ for row in rows for id_ in row.supersedes}
    return [row for row in rows if row.id not in superseded]


def standing(rows: list[Judgment]) -> list[Judgment]:
    """Of one voice's rows, oldest first: the one that counts or, if copies conflict, one for each answer."""
    latest = rows if len(rows) == 1 else heads(rows)
    if len(latest) == 1:
        return latest
    answered = [row for row in latest if row.status == "answered"]
    changes = [row for row in answered if not _is_overtaken(row, answered, rows)] or answered
    distinct: list[Judgment] = []
    for row in changes:
        if all(row.answer != other.answer for other in distinct):
            distinct.append(row)
    # A skip or an undo in one copy says nothing against an answer in another.
    counting = distinct or [row for row in latest if row.status == "skipped"][:1] or latest[:1]
    if len(counting) > 1:
        return counting
    notes = dict.fromkeys(row.note for row in latest if row.note)
    return [counting[0]._replace(note=" / ".join(notes))]


def _is_overtaken(row: Judgment, rivals: Sequence[Judgment], rows: Sequence[Judgment]) -> bool:
    """Whether it only repeats an earlier answer, which the judge has knowingly changed in another copy."""
    if row.origin not in (UNDO, NOTE):
        return False
    changed = [rival for rival in rivals if rival.answer != row.answer]
    earlier = {id_ for rival in changed for id_ in rival.supersedes}
    for other in reversed(rows):
        if other.id in earlier:
            if other.answer == row.answer:
                return True
            earlier.update(other.supersedes)
    return False


def all_standing(history: Iterable[Judgment]) -> dict[Voice, list[Judgment]]:
    return {key: standing(rows) for key, rows in by_voice(history).items()}


def standing_and_rivals(history: Iterable[Judgment]) -> tuple[list[Judgment], list[list[Judgment]]]:
    """What `all_standing` gives, as the rows that count and those of each conflict.

    Most voices have one row, and in a crowd a key and a list for each would take more room than the rows.
    """
    firsts: list[Judgment] = []
    first_by_judge: defaultdict[str | None, dict[str, Judgment]] = defaultdict(dict)
    repeated: dict[str, list[Judgment]] = {}  # By the id of the voice's first row.
    for row in history:
        first = first_by_judge[None if row.adjudicated else row.judge].setdefault(row.item, row)
        if first is row:
            firsts.append(row)
        else:
            repeated.setdefault(first.id, [first]).append(row)
    if not repeated:
        return firsts, []
    counting, rivals = [], []
    for first in firsts:
        rows = standing(repeated.get(first.id) or [first])
        if len(rows) == 1:
            counting.append(rows[0])
        else:
            rivals.append(rows)
    return counting, rivals
