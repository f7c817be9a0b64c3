"""Who judges what."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from itertools import permutations
from random import Random

Teams = dict[str, tuple[str, ...]]  # Each item's judges.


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


def hand_over(teams: Teams, leaver: str, judges: Sequence[str], answered: Set[tuple[str, str]]) -> Teams:
    """New teams for the leaver's unanswered items. Each goes to the judge with the least to do who lacks it."""
    load, changed = _open_load(teams, answered), {}
    for item, team in teams.items():
        if leaver in team and (item, leaver) not in answered:
            free = [judge for judge in judges if judge not in team]
            heirs = sorted(free, key=lambda judge: ((item, judge) not in answered, load[judge]))[:1]
            load.update(heirs)
            changed[item] = tuple(sorted({*team, *heirs} - {leaver}))
    return changed


def take_over(teams: Teams, newcomer: str, overlap: int, answered: Set[tuple[str, str]]) -> Teams:
    """New teams that give the newcomer the items that lack a judge, and then a fair part of the others' open ones."""
    load = _open_load(teams, answered)
    changed = {item: (*team, newcomer) for item, team in teams.items() if len(team) < overlap and newcomer not in team}
    load[newcomer] += len(changed)
    for item, team in teams.items():
        busiest = max((judge for judge in team if (item, judge) not in answered), key=load.__getitem__, default=None)
        if item not in changed and newcomer not in team and busiest and load[busiest] > load[newcomer] + 1:
            changed[item] = tuple(sorted({*team, newcomer} - {busiest}))
            load.update({busiest: -1, newcomer: 1})
    return changed


def _open_load(teams: Teams, answered: Set[tuple[str, str]]) -> Counter[str]:
    return Counter(judge for item, team in teams.items() for judge in team if (item, judge) not in answered)
