"""Who judges what."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import permutations
from random import Random


def assign(
    items: Sequence[str], judges: Sequence[str], overlap: int, random: Random, answered: Mapping[str, Sequence[str]]
) -> dict[str, tuple[str, ...]]:
    """Give each item `overlap` judges, evening out the judges' loads and the items that each pair shares.

    An item goes first to those who have `answered` it in another task, as that costs them nothing.
    """
    load: Counter[str] = Counter()
    shared: Counter[tuple[str, ...]] = Counter()
    teams = {}
    for item in sorted(random.sample(list(items), len(items)), key=lambda item: item not in answered):
        known = answered.get(item, ())
        team: list[str] = []
        while len(team) < overlap:
            free = (judge for judge in random.sample(list(judges), len(judges)) if judge not in team)
            team.append(min(free, key=lambda j: (j not in known, load[j], sum(shared[j, mate] for mate in team))))
        load.update(judge for judge in team if judge not in known)
        shared.update(permutations(team, 2))
        teams[item] = tuple(sorted(team))
    return teams
