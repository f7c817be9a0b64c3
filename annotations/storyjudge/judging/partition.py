"""One judge's groups, as the sum of their steps."""

from collections.abc import Container, Iterable, Sequence

from storyjudge.judging.model import Answer, Item, Judgment
from storyjudge_engine.errors import StoryjudgeError

# Each step names articles, never groups, so it keeps its meaning whatever came before.
_ARTICLES_NAMED = {"same": 2, "different": 2, "unsure": 2, "move": 2, "split": 1, "merge": 2, "name": 1, "finish": 0}


def check_step(step: Answer, known: Container[str]) -> None:
    action, articles = step.get("do"), step.get("articles")
    if not isinstance(action, str) or action not in _ARTICLES_NAMED or not isinstance(articles, list):
        raise StoryjudgeError("That is not a step of grouping.")
    pair = action in ("same", "different", "unsure")
    if len(articles) < _ARTICLES_NAMED[action] or (pair and len(articles) > 2):
        raise StoryjudgeError(f"Too few or too many articles were chosen to {action}.")
    leaving = step.get("leaving", [])
    if not isinstance(leaving, list):
        raise StoryjudgeError("That is not a step of grouping.")
    if strange := [article for article in articles + leaving if not isinstance(article, str) or article not in known]:
        raise StoryjudgeError(f"The article {strange[0]} is not in this task.")
    after = step.get("after", [])
    if not isinstance(after, list) or not all(isinstance(one, str) for one in [*after, step.get("settles", "")]):
        raise StoryjudgeError("That is not a step of grouping.")
    if action == "name" and not isinstance(step.get("name"), str):
        raise StoryjudgeError("A group's name must be text.")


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
        self._touched: set[str] = set()
        self._next_group = max(self.members, default=0) + 1
        for step in steps:
            if step.status == "answered":
                self.apply(step.answer)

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

    def apply(self, step: Answer) -> None:
        action, articles = step["do"], step["articles"]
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
                if step.get("leaving"):  # The two were in one group, which this answer split.
                    known, self._next_group = len(self.apart), self._next_group + 1
                    self._move(step["leaving"], self._next_group)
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
                self.names[self.group_of[articles[0]]] = step["name"]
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
