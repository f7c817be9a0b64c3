"""What is known of which articles are one story: together, apart, or neither."""

from collections.abc import Iterable, Sequence


class Links:
    """Groups that only ever grow. What is said first stands, and what contradicts it is passed over."""

    def __init__(self, articles: Iterable[str] = ()) -> None:
        self._root: dict[str, str] = {}  # The article that stands for each one's group.
        self._members: dict[str, list[str]] = {}
        self._sets_of: dict[str, set[int]] = {}  # By root: the sets in `apart` that it has an article in.
        self.apart: list[Sequence[str]] = []  # In each set, no two groups may be joined.
        for article in articles:
            self.root(article)

    def root(self, article: str) -> str:
        if article not in self._root:
            self._root[article], self._members[article], self._sets_of[article] = article, [article], set()
        return self._root[article]

    def members(self, article: str) -> list[str]:
        return self._members[self.root(article)]

    def groups(self) -> list[tuple[str, ...]]:
        """The largest first."""
        return sorted(
            (tuple(sorted(group)) for group in self._members.values()), key=lambda group: (-len(group), group)
        )

    def same(self, one: str, other: str) -> bool | None:
        """None if that is not known."""
        one, other = self.root(one), self.root(other)
        if one == other:
            return True
        return None if self._sets_of[one].isdisjoint(self._sets_of[other]) else False

    def join(self, articles: Sequence[str]) -> None:
        """Any that cannot join the first may still join each other."""
        leaders: list[str] = []
        for article in articles:
            leader = next((one for one in leaders if self.same(one, article) is not False), None)
            if leader is None:
                leaders.append(article)
            else:
                self._merge(self.root(leader), self.root(article))

    def _merge(self, one: str, other: str) -> None:
        if one == other:
            return
        if len(self._members[one]) < len(self._members[other]):
            one, other = other, one
        self._root.update(dict.fromkeys(self._members[other], one))
        self._members[one] += self._members.pop(other)
        self._sets_of[one] |= self._sets_of.pop(other)

    def separate(self, articles: Sequence[str]) -> None:
        """No two of these are one story, unless they already are."""
        roots = {self.root(article) for article in articles}
        if len(roots) > 1:
            for root in roots:
                self._sets_of[root].add(len(self.apart))
            self.apart.append(articles)

    def follow(self, groups: Sequence[Sequence[str]]) -> None:
        """Take a ruling: each group is one story, and no two are the same."""
        for group in groups:
            self.join(group)
        self.separate([group[0] for group in groups])


def joined(groups: Iterable[Sequence[str]]) -> list[tuple[str, ...]]:
    """Unite the groups that overlap."""
    links = Links()
    for group in groups:
        links.join(group)
        for article in group[:1]:
            links.root(article)
    return links.groups()
