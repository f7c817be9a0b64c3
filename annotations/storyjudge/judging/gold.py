"""Building gold from a task's judgments. An adjudicator's answer always wins."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from storyjudge.judging.answers import entry_key, value_key
from storyjudge.judging.ballots import Ballots
from storyjudge.judging.marks import from_marks
from storyjudge.judging.model import MEMBERS, MISSED, SPANS, Answer, Item, Question
from storyjudge.judging.regions import GROUPS, agreed_groups, disputed_pairs, joined, regions
from storyjudge.kinds import CLUSTERING, LABELS, Kind, has_point
from storyjudge.measures.rules import Decision, Rule
from storyjudge.store.collections import Coverage
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate


@dataclass
class BuiltGold:
    kind: Kind
    rule: Rule
    candidates: list[Candidate] = field(default_factory=list)
    coverage: Coverage = field(default_factory=Coverage)
    undecided: set[str] = field(default_factory=set)  # Items that the rule left open, in whole or in part.

    def add(self, articles: Sequence[str], fields: Answer, how: str) -> None:
        self.candidates.append(Candidate(tuple(articles), fields, None, {"decided": how}))


def build_gold(ballots: Ballots, rule_name: str, question_number: int | None = None) -> BuiltGold:
    """The task's own kind of gold or, for a scale, categories or a chosen question, a gold of labels."""
    task = ballots.task
    if not ballots.by_item and not ballots.rulings:
        raise StoryjudgeError(f"Nobody has answered anything in {task.name!r} yet.")
    if not task.questions and question_number is None:
        if rule_name == "dawid-skene":
            raise StoryjudgeError(f"Dawid-Skene weighs answers to a question, and {task.way} has none. Use majority.")
        gold = BuiltGold(task.kind, Rule.named(rule_name, {}))
        (_from_groupings if task.way == "grouping" else _from_marks)(ballots, gold)
    else:
        question = task.question(1 if question_number is None else question_number)
        votes = ballots.votes(question)
        as_labels = task.kind is LABELS or question_number is not None or not (question.accepting or task.way == "form")
        gold = BuiltGold(LABELS if as_labels else task.kind, Rule.named(rule_name, votes))
        decisions = decide(ballots, question, gold.rule)
        gold.undecided = votes.keys() - decisions.keys()
        if as_labels:
            labels = question.labels()
            for item, (option, how) in decisions.items():
                gold.add(ballots.items[item].article_ids, {"item": item, "label": labels[str(option)]}, how)
        else:
            (_from_story_verdicts if task.kind is CLUSTERING else _from_claims)(ballots, gold, question, decisions)
    gold.undecided |= (
        {conflict.item for conflict in ballots.conflicts} - ballots.rulings.keys() - ballots.by_item.keys()
    )
    if not gold.candidates and not gold.coverage.articles and not gold.coverage.judged:
        raise StoryjudgeError(
            f"The rule {gold.rule.name} settles nothing in {task.name!r}. Adjudicate, or use another."
        )
    return gold


def decide(ballots: Ballots, question: Question, rule: Rule) -> dict[str, Decision]:
    rulings = {
        item: Decision(row.answer[question.id], f"adjudicated by {row.judge}") for item, row in ballots.rulings.items()
    }
    return rule.decide(question, ballots.votes(question)) | rulings


def _voices(ballots: Ballots, gold: BuiltGold, item: str) -> tuple[list[Answer], Rule]:
    if item in ballots.rulings:
        return [ballots.rulings[item].answer], Rule("majority")
    return list(ballots.answers(item).values()), gold.rule


def _entries(ballots: Ballots, gold: BuiltGold, item: str, part: str) -> list[tuple[Any, bool | None, str]]:
    """Each entry that anyone listed, whether it passes (None for a tie), and on what vote."""
    answers, rule = _voices(ballots, gold, item)
    lists = [{entry_key(part, entry): entry for entry in answer[part]} for answer in answers if part in answer]
    votes = Counter(key for entries in lists for key in entries)
    first = {key: entry for entries in reversed(lists) for key, entry in entries.items()}
    ruling, found = ballots.rulings.get(item), []
    for key, count in votes.items():
        passes = rule.accepts(count, len(lists)) if rule.settles(count, len(lists)) else None
        if passes is None:
            gold.undecided.add(item)
        found.append((first[key], passes, f"adjudicated by {ruling.judge}" if ruling else f"{count} of {len(lists)}"))
    return found


def _from_story_verdicts(ballots: Ballots, gold: BuiltGold, question: Question, decisions: dict[str, Decision]) -> None:
    """Accepted stories that overlap become one. Unticked articles, and those of rejected stories, stand alone."""
    groups, reasons = [], dict[str, str]()
    for item, (option, how) in decisions.items():
        articles, kept = set(ballots.items[item].article_ids), []
        if option in question.accepting:
            votes = _entries(ballots, gold, item, MEMBERS)
            kept = [article for article, passes, _ in votes if passes]
            articles -= {article for article, passes, _ in votes if passes is None}
        groups += [kept, *([article] for article in articles)]
        alone = f"unticked; story {how}" if kept else f"story rejected, {how}"
        reasons = dict.fromkeys(articles, alone) | reasons | dict.fromkeys(kept, how)
    for group in sorted(joined(groups), key=len, reverse=True):
        gold.add(group, {}, "; ".join(sorted({reasons[article] for article in group})))
    gold.coverage = Coverage(judged=sorted(decisions))


def _from_claims(ballots: Ballots, gold: BuiltGold, question: Question, decisions: dict[str, Decision]) -> None:
    for id_, (option, how) in decisions.items():
        item = ballots.items[id_]
        if option in question.accepting or not question.accepting:
            gold.add(item.article_ids, _corrected(ballots, gold, item), how)
        for record, passes, vote in _entries(ballots, gold, id_, MISSED):
            if passes:
                gold.add(item.article_ids, record, f"added, {vote}")
    gold.candidates = list({gold.kind.candidate_id(found): found for found in gold.candidates}.values())
    blank = (ballots.items[id_] for id_ in decisions if not ballots.items[id_].fields)
    gold.coverage = Coverage([article for item in blank for article in item.article_ids], sorted(decisions))


def _corrected(ballots: Ballots, gold: BuiltGold, item: Item) -> dict[str, Any]:
    """The claim with each field put to the vote. A field left open is left out, which means not labelled."""
    fields = dict(item.fields)
    answers, rule = _voices(ballots, gold, item.id)
    for part in gold.kind.fields:
        values = [answer[part.name] for answer in answers if part.name in answer]
        if not values:
            continue
        if part.is_list:
            fields[part.name] = [entry for entry, passes, _ in _entries(ballots, gold, item.id, part.name) if passes]
        elif decision := rule.choose(Counter(map(value_key, values))):
            fields[part.name] = next(value for value in values if value_key(value) == decision.value)
        else:
            gold.undecided.add(item.id)
            if not part.required:
                fields.pop(part.name, None)
            elif part.name not in fields:
                fields[part.name] = values[0]
    return fields


def _from_marks(ballots: Ballots, gold: BuiltGold) -> None:
    """An article with a mark left open is left out: a gold that lacked the mark would call it wrong."""
    marked = {}
    for article in sorted(ballots.by_item.keys() | ballots.rulings.keys()):
        votes = _entries(ballots, gold, article, SPANS)
        if article not in gold.undecided:
            marked[article] = [
                (
                    {name: value for name, value in span.items() if name not in ("lat", "lon")}
                    | _point(ballots, gold, article, span),
                    {"decided": how},
                )
                for span, passes, how in votes
                if passes
            ]
    gold.candidates, gold.coverage = from_marks(gold.kind, marked), Coverage(list(marked))


def _point(ballots: Ballots, gold: BuiltGold, article: str, span: Answer) -> dict[str, Any]:
    """The point that the judges gave a mark. If they differ too much, it is left unlabelled."""
    answers, rule = _voices(ballots, gold, article)
    marks = (mark for answer in answers for mark in answer[SPANS] if entry_key(SPANS, mark) == entry_key(SPANS, span))
    points: Counter[Any] = Counter((mark["lat"], mark["lon"]) for mark in marks if has_point(mark))
    decision: Any = points and rule.choose(points)
    return dict(zip(("lat", "lon"), decision.value, strict=True)) if decision else {}


def _from_groupings(ballots: Ballots, gold: BuiltGold) -> None:
    groupings = list(ballots.groupings.values())
    rulings = sorted(ballots.rulings.values(), key=lambda row: row.created, reverse=True)
    placed: set[str] = set()
    for ruling in rulings:
        for group in ruling.answer[GROUPS]:
            if unplaced := [article for article in group if article not in placed]:
                gold.add(unplaced, {}, f"adjudicated by {ruling.judge}")
                placed.update(unplaced)
    for whole in regions(groupings):
        region = [article for article in whole if article not in placed]
        asked = [grouping for grouping in groupings if any(article in grouping for article in region)]
        if not region or len(asked) < gold.rule.least:
            continue
        groups, how = agreed_groups(asked, region, gold.rule.accepts), f"{len(asked)} of {len(asked)}"
        if disputed_pairs(asked, region):
            how = f"{gold.rule.name} of {len(asked)}"
            # If giving ties to the links changes the groups, the rule has not settled them.
            lenient = agreed_groups(asked, region, lambda votes, total: votes > 0 and votes >= total / 2)
            if gold.rule.name == "unanimous" or (not gold.rule.least and joined(lenient) != joined(groups)):
                gold.undecided.add(region[0])
                continue
        for group in groups:
            gold.add(group, {}, how)
    gold.candidates.sort(key=lambda found: -len(found.article_ids))
