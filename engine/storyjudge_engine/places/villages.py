"""Admits the places of added GeoNames files, where an article gives a reason to.

Nearly every word and surname is some village's name. So an article is first read without them, and what is found
then stays unless a village has a claim to the same words. Those that are admitted are weighed like any small town.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from storyjudge_engine.places.habits import Habit, Habits
from storyjudge_engine.places.lexicon import Lexicon
from storyjudge_engine.places.mentions import Mention
from storyjudge_engine.places.schema import NONE, Level, Table

_MOST_REFERENTS = 20  # Of more villages with one name, only those in a region that the article names can be meant.
_ANCHORS = 3  # Of a name's referents, only the largest say where an article may be.
_COMMON, _PERSONAL = 0.2, 0.3  # Shares of a word's uses: in lower case, and next to another capital.
_LOCATIVE = 0.1
_FAMILIAR = 0.6  # About 20 uses.
_DESIGNATIONS = ("town", "division")


def with_villages(
    known: Sequence[Mention], everything: Sequence[Mention], lexicon: Lexicon, habits: Habits
) -> list[Mention]:
    """One article's mentions. `known` were found without the added places, and `everything` with them."""
    gazetteer = lexicon.gazetteer
    designated = {mention.name for mention in everything if _is_designated(mention)}
    admitted = []
    for mention in everything:
        name = mention.name
        is_added = name.places >= gazetteer.shipped
        if not is_added.any() or name.is_mostly_large or name.is_abbreviation:
            continue
        others = [one for one in known if one.name.key != name.key]
        nearby = is_added & _in_named_region(name.places, others, lexicon)
        if mention.container:
            nearby |= is_added & gazetteer.contains(mention.container.places, name.places)
        # "West Texas" is a village too, but that is no reason to lose Texas.
        is_doubtful = _is_ordinary_word(name.key, habits) or any(_overlap(one, mention) for one in others)
        if is_doubtful and not (nearby.any() and name in designated):
            continue
        chosen = is_added if is_added.sum() <= _MOST_REFERENTS else nearby
        if chosen.any():
            mention.name = lexicon.narrowed(name, ~is_added | chosen)
            admitted.append(mention)
    kept = [one for one in known if not any(_overlap(one, village) for village in admitted)]
    for village, one in product(admitted, kept):
        if village.container and one.name.key == village.container.key:  # The "Borno" that was alone now contains it.
            village.container, one.contained = one.name, one.contained or village.name
    return sorted([*kept, *admitted], key=lambda one: (not one.in_title, one.start))


def _is_designated(mention: Mention) -> bool:
    """As in "the village of Hope", "Hope village" or "Hope, Kent"."""
    return mention.is_address or mention.before in _DESIGNATIONS or mention.after in _DESIGNATIONS


def _is_ordinary_word(key: str, habits: Habits) -> bool:
    """Whether it is known as a common word or as a person's name. A name of several words is if all of them are."""
    return all(habit.common > _COMMON or _is_personal(habit) for habit in map(habits.__getitem__, key.split()))


def _is_personal(habit: Habit) -> bool:
    return habit.locative < _LOCATIVE and (habit.leads + habit.trails > _PERSONAL or habit.familiarity > _FAMILIAR)


def _in_named_region(places: Table, others: Sequence[Mention], lexicon: Lexicon) -> Table:
    """Whether each lies in a region that the other mentions name, or name a part of."""
    table = lexicon.gazetteer.places
    anchors = [row for one in others for row in one.name.places[:_ANCHORS].tolist()]
    regions = {int(table["region"][row]) for row in anchors if table["level"][row] <= Level.REGION} - {NONE}
    return np.array([region in regions for region in table["region"][places].tolist()])


def _overlap(one: Mention, other: Mention) -> bool:
    return one.in_title == other.in_title and one.start < other.end and other.start < one.end
