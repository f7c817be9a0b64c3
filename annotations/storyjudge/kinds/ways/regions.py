"""Several judges' groupings side by side: where they differ, and what they agree on."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from itertools import combinations

from storyjudge.model.answers import Answer
from storyjudge_engine.errors import StoryjudgeError

Grouping = Mapping[str, int]  # The group of each article that one judge dealt with.


def check_ruling(ruling: Answer, known: Container[str]) -> None:
    if ruling.groups is None or not all(ruling.groups):
        raise StoryjudgeError("A ruling on a grouping is a list of groups of articles.")
    articles = [article for group in ruling.groups for article in group]
    if not all(article in known for article in articles) or len(set(articles)) < len(articles):
        raise StoryjudgeError("A ruling must put each of its articles in one group, and name no others.")


def joined(groups: Iterable[Sequence[str]]) -> list[list[str]]:
    """Unite the groups that overlap."""
    home: dict[str, set[str]] = {}
    for group in groups:
        touching = {id(members): members for members in (home.setdefault(one, {one}) for one in group)}
        largest = max(touching.values(), key=len, default=set())
        for members in touching.values():
            if members is not largest:
                largest |= members
                home.update(dict.fromkeys(members, largest))
    return sorted(sorted(members) for members in {id(members): members for members in home.values()}.values())


def groups_within(grouping: Grouping, articles: Iterable[str]) -> list[list[str]]:
    groups: dict[int, list[str]] = {}
    for article in articles:
        if article in grouping:
            groups.setdefault(grouping[article], []).append(article)
    return list(groups.values())


def regions(groupings: Iterable[Grouping]) -> list[list[str]]:
    """The smallest sets of articles that no judge's group crosses."""
    return joined(group for grouping in groupings for group in groups_within(grouping, grouping))


def disputed_pairs(groupings: Iterable[Grouping], region: Sequence[str]) -> int:
    """How often one judge put two articles together and another kept them apart."""

    def links(labels: Iterable[object]) -> int:
        return sum(size * (size - 1) // 2 for size in Counter(labels).values())

    total = 0
    for one, other in combinations(groupings, 2):
        cells = [(one[article], other[article]) for article in region if article in one and article in other]
        total += links(a for a, _ in cells) + links(b for _, b in cells) - 2 * links(cells)
    return total


def agreed_groups(
    groupings: Sequence[Grouping], region: Sequence[str], accepts: Callable[[float, int], bool]
) -> list[list[str]]:
    """Join articles while the mean vote for all the new links passes the rule, so that one link cannot chain."""

    def votes(one: Sequence[str], other: Sequence[str]) -> tuple[float, int]:
        shares = []
        for grouping in groupings:
            left, right = (Counter(grouping[a] for a in side if a in grouping) for side in (one, other))
            if left and right:
                shares.append(sum(left[group] * right[group] for group in left) / (left.total() * right.total()))
        return sum(shares), len(shares)

    alike: dict[tuple[int | None, ...], list[str]] = {}
    for article in region:
        alike.setdefault(tuple(grouping.get(article) for grouping in groupings), []).append(article)
    groups: list[list[str]] = []
    for block in sorted(alike.values(), key=len, reverse=True):
        for part in [block] if accepts(*votes(block[:1], block[:1])) else [[article] for article in block]:
            passing = [
                (vote[0] / vote[1], at) for at, group in enumerate(groups) if accepts(*(vote := votes(group, part)))
            ]
            if passing:
                groups[max(passing, key=lambda found: found[0])[1]] += part
            else:
                groups.append(list(part))
    return groups
