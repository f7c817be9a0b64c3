"""The differences between two golds, or two versions of one."""

from collections.abc import Sequence

from storyjudge.kinds.ways.links import joined
from storyjudge.model.results import Case, Result, Row, Table
from storyjudge.store.collections import Collection
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate


def differences(old: Collection, before: Sequence[Candidate], new: Collection, after: Sequence[Candidate]) -> Result:
    kind = old.kind
    if new.kind != kind:
        raise StoryjudgeError(f"{old.reference} has {kind.plural}, but {new.reference} has {new.kind.plural}.")
    was, now = ({kind.candidate_id(answer): answer for answer in side} for side in (before, after))
    gone, come = [was[id_] for id_ in was if id_ not in now], [now[id_] for id_ in now if id_ not in was]

    topic_of = {subject: at for at, group in enumerate(joined(map(kind.subjects, gone + come))) for subject in group}
    topics: dict[int, list[tuple[str, Candidate]]] = {}
    for side, answers in ((old.reference, gone), (new.reference, come)):
        for answer in answers:
            topics.setdefault(topic_of[kind.subjects(answer)[0]], []).append((side, answer))
    cases: dict[str, list[Case]] = {"Changed": [], "Added": [], "Removed": []}
    for found in topics.values():
        sides = {side for side, _ in found}
        facts = ((side, kind.in_words(answer.fields)) for side, answer in found)
        detail = "\n".join(f"{side}: {text}" for side, text in facts if text)
        articles = {
            f"{side}, {kind.noun} {number}": answer.article_ids for number, (side, answer) in enumerate(found, 1)
        }
        title = kind.title(found[0][1].fields) or found[0][1].fields.get("item", "")
        cases["Changed" if len(sides) == 2 else "Added" if new.reference in sides else "Removed"].append(
            Case(title, detail, articles)
        )
    counts = {sort.lower(): len(found) for sort, found in cases.items()} | {"unchanged": len(was.keys() & now.keys())}
    rows = [Row([sort, len(found)], found.copy) for sort, found in cases.items()] + [
        Row(["Unchanged", counts["unchanged"]])
    ]
    summary = (
        f"From {old.reference} to {new.reference}: {', '.join(f'{count:,} {sort}' for sort, count in counts.items())}."
    )
    return Result(
        f"{old.reference} and {new.reference}",
        summary,
        counts,
        [Table("changes", "Changes", ["Change", "Count"], rows)],
    )
