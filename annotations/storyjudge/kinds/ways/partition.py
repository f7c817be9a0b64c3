"""One judge's groups, as the sum of their steps."""

from collections.abc import Container, Iterable, Sequence

from storyjudge.kinds.ways.consensus import Opinion
from storyjudge.model.answers import Answer, Step
from storyjudge.model.items import Item
from storyjudge.model.judgments import IMPORTED, Judgment
from storyjudge_engine.errors import StoryjudgeError


def check_step(answer: Answer, known: Container[str]) -> None:
    if not answer.step:
        raise StoryjudgeError("That is not a step of grouping.")
    if strange := [one for one in (*answer.step.articles, *answer.step.leaving) if one not in known]:
        raise StoryjudgeError(f"The article {strange[0]} is not in this task.")


def check_ruling(ruling: Answer, known: Container[str]) -> None:
    if ruling.groups is None or not all(ruling.groups):
        raise StoryjudgeError("A ruling on a grouping is a list of groups of articles.")
    articles = [article for group in ruling.groups for article in group]
    if not all(article in known for article in articles) or len(set(articles)) < len(articles):
        raise StoryjudgeError("A ruling must put each of its articles in one group, and name no others.")


class Partition:
    def __init__(self, items: Sequence[Item], steps: Iterable[Judgment] = ()) -> None:
        self.group_of: dict[str, int] = {item.id: item.fields.get("group", at) for at, item in enumerate(items)}
        self.members: dict[int, list[str]] = {}
        for article, group in self.group_of.items():
            self.members.setdefault(group, []).append(article)
        self.names: dict[int, str] = {}
        self.apart: list[tuple[str, str]] = []
        self.unsure: list[tuple[str, str]] = []
        self.answers: list[tuple[str, str, bool]] = []  # To "Same story?", oldest first.
        self.joined: list[tuple[str, str]] = []  # By hand, on the board.
        self.finished = False
        self._listed: set[str] = set()  # Those that the judge finished, or that a file gave as a whole grouping.
        self._touched: set[str] = set()
        self._next_group = max(self.members, default=0) + 1
        for step in steps:
            if step.answer.step:
                self.apply(step.answer.step)
                if step.origin == IMPORTED and step.answer.step.action == "split":
                    self._listed.update(step.answer.step.articles)
                if step.answer.step.action == "finish":  # It speaks for the articles that the task had then.
                    self._listed.update(item.id for item in items if item.fields.get("since", 0) <= step.revision)
                    self._touched |= self._listed
                    self.finished = len(self._listed) == len(items)

    def group(self, article: str) -> list[str]:
        return self.members[self.group_of[article]]

    def together(self, one: str, other: str) -> bool:
        return self.group_of[one] == self.group_of[other]

    def judged(self) -> dict[str, int]:
        """The group of each article that the judge has dealt with. The rest are missing data, not lone stories."""
        if self.finished:
            return dict(self.group_of)
        touched = {self.group_of[article] for article in self._touched}
        return {article: group for article, group in self.group_of.items() if group in touched}

    def opinion(self, without: Container[str] = ()) -> Opinion:
        """Until the judge finishes, two of their groups are apart only if they have said so."""
        group_of = {article: group for article, group in self.judged().items() if article not in without}
        closed = {group for article, group in group_of.items() if self.finished or article in self._listed}
        apart: dict[int, set[int]] = {}
        for pair in self.apart:
            one, other = map(group_of.get, pair)
            if one is not None and other is not None and one != other:
                apart.setdefault(one, set()).add(other)
                apart.setdefault(other, set()).add(one)
        return Opinion(group_of, closed, apart)

    def apply(self, step: Step) -> None:
        action, articles = step.action, step.articles
        if action != "unsure":
            self._touched.update(articles)
        if action in ("same", "different"):
            self.answers.append((articles[0], articles[1], action == "same"))
        elif action in ("merge", "move", "split"):
            self.joined += [(articles[0], other) for other in articles[1:]]
        match action:
            case "same" | "merge":
                for other in articles[1:]:
                    self._merge(self.group_of[articles[0]], self.group_of[other])
            case "different":
                if step.leaving:  # The two were in one group, which this answer split.
                    known, self._next_group = len(self.apart), self._next_group + 1
                    self._move(step.leaving, self._next_group)
                    del self.apart[known:]  # The judge spoke of no other pair.
                self.apart.append((articles[0], articles[1]))
            case "unsure":
                self.unsure.append((articles[0], articles[1]))
            case "move":
                self._move(articles[1:], self.group_of[articles[0]])
            case "split":
                self._next_group += 1
                self._move(articles, self._next_group)
            case "name":
                self.names[self.group_of[articles[0]]] = step.name
            case "finish":
                self.finished = True

    def _merge(self, first: int, second: int) -> None:
        if first == second:
            return
        name = self.names.get(first) or self.names.get(second)
        smaller, larger = sorted((first, second), key=lambda group: len(self.members[group]))
        self._move(self.members[smaller], larger)
        if name:
            self.names[larger] = name

    def _move(self, articles: Sequence[str], to: int) -> None:
        moving = [article for article in dict.fromkeys(articles) if self.group_of[article] != to]
        left = {self.group_of[article]: article for article in moving}
        for article in moving:
            self.group_of[article] = to
            self.members.setdefault(to, []).append(article)
        for group, leaver in left.items():
            self.members[group] = staying = [
                article for article in self.members[group] if self.group_of[article] == group
            ]
            if staying:
                self.apart.append((leaver, staying[0]))
                self._touched.add(staying[0])
            else:
                del self.members[group]
                self.names.pop(group, None)
