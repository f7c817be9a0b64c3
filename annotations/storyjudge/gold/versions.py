"""From one version of a gold to the next, and the differences between two."""

from collections.abc import Sequence
from dataclasses import replace

from storyjudge.judging.regions import joined
from storyjudge.kinds import CLUSTERING, KEYPHRASES, LABELS, Kind
from storyjudge.model.results import Case, Correction, Result, Row, Table
from storyjudge.store.collections import Collection
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate

_CORRECTED = {"decided": "corrected"}


def corrected(kind: Kind, gold: Sequence[Candidate], corrections: Sequence[Correction]) -> list[Candidate]:
    answers = list(gold)
    change = {CLUSTERING.name: _regroup, KEYPHRASES.name: _rephrase}.get(kind.name)
    successors: dict[str, tuple[Candidate, Candidate]] = {}
    for correction in corrections:
        if change:
            answers = change(answers, correction)
            continue
        remove, add = (
            list(correction.remove),
            [replace(new, details={**new.details, **_CORRECTED}) for new in correction.add],
        )
        if len(remove) == len(add) == 1:
            # Several corrections may each mend another field of the same answer.
            original = remove[0]
            current = successors.get(kind.candidate_id(original), (original, original))[1]
            changes = {name: value for name, value in add[0].fields.items() if original.fields.get(name) != value}
            remove, add = [current], [replace(add[0], fields={**current.fields, **changes})]
            successors[kind.candidate_id(original)] = original, add[0]
        for old in remove:
            if old not in answers:
                raise StoryjudgeError("A correction is about an answer that this version of the gold does not have.")
            answers.remove(old)
        answers += add
    return answers


def _regroup(stories: list[Candidate], correction: Correction) -> list[Candidate]:
    moved = {article for story in (*correction.add, *correction.remove) for article in story.article_ids}
    rest = (
        story
        if moved.isdisjoint(story.article_ids)
        else Candidate(tuple(a for a in story.article_ids if a not in moved), details=_CORRECTED)
        for story in stories
    )
    return [story for story in rest if story.article_ids] + [
        Candidate(s.article_ids, details=_CORRECTED) for s in correction.add
    ]


def _rephrase(lists: list[Candidate], correction: Correction) -> list[Candidate]:
    def changed(answer: Candidate) -> Candidate:
        add, remove = (
            [
                phrase
                for found in side
                if found.article_ids == answer.article_ids
                for phrase in found.fields["keyphrases"]
            ]
            for side in (correction.add, correction.remove)
        )
        phrases = [phrase for phrase in dict.fromkeys([*answer.fields["keyphrases"], *add]) if phrase not in remove]
        return Candidate(answer.article_ids, {"keyphrases": phrases}, details=_CORRECTED) if add or remove else answer

    return list(map(changed, lists))


def differences(old: Collection, before: Sequence[Candidate], new: Collection, after: Sequence[Candidate]) -> Result:
    kind = old.kind
    if new.kind is not kind:
        raise StoryjudgeError(f"{old.reference} has {kind.plural}, but {new.reference} has {new.kind.plural}.")
    was, now = ({kind.candidate_id(answer): answer for answer in side} for side in (before, after))
    gone, come = [was[id_] for id_ in was if id_ not in now], [now[id_] for id_ in now if id_ not in was]

    def subjects(answer: Candidate) -> Sequence[str]:
        if kind is LABELS:
            return [answer.fields["item"]]
        return (
            [f"{answer.article_ids}{answer.fields.get('start')}{kind.title(answer.fields)}"]
            if kind.titled_by
            else answer.article_ids or [""]
        )

    topic_of = {subject: at for at, group in enumerate(joined(map(subjects, gone + come))) for subject in group}
    topics: dict[int, list[tuple[str, Candidate]]] = {}
    for side, answers in ((old.reference, gone), (new.reference, come)):
        for answer in answers:
            topics.setdefault(topic_of[subjects(answer)[0]], []).append((side, answer))
    cases: dict[str, list[Case]] = {"Changed": [], "Added": [], "Removed": []}
    for found in topics.values():
        sides = {side for side, _ in found}
        facts = (
            (side, ", ".join(f"{label} {text}" for label, text in kind.facts(answer.fields))) for side, answer in found
        )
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
