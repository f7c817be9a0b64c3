"""The tables of the gazetteer's index."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = NDArray[Any]

KEY_BYTES = 44
NONE = -1


class Level(IntEnum):
    TOWN = 0
    DISTRICT = 1
    REGION = 2
    COUNTRY = 3
    AREA = 4  # A continent, a sea, or anything else outside the hierarchy.


class Form(IntEnum):
    """How a name relates to its referent. Of two forms with one key, the first is kept."""

    NAME = 0
    BARE = 1  # Without "County" or "Province".
    VARIANT = 2  # In an unknown language, or historical.
    DEMONYM = 3
    INITIALS = 4  # "U.S." or "UK".
    CLIPPED = 5  # "Calif."
    POSTAL = 6  # "TX".


# `district`, `region` and `country` are rows of this table, or NONE. A division is its own at its own level.
PLACE = np.dtype(
    [
        ("name", "S64"),
        ("level", "u1"),
        ("lat", "f4"),
        ("lon", "f4"),
        ("population", "u4"),
        ("fame", "u2"),  # How many names it has, in all languages.
        ("district", "i4"),
        ("region", "i4"),
        ("country", "i4"),
        ("geonames_id", "u4"),  # Of a town. Otherwise 0.
    ]
)
# Parallel to the sorted keys. An empty `lang` means every language.
REFERENT = np.dtype([("place", "i4"), ("form", "u1"), ("lang", "S2")])
CODE = np.dtype([("code", "S32"), ("place", "i4")])  # GeoNames' "country.region.district".
COUNTRY = np.dtype([("place", "i4"), ("domain", "U3"), ("languages", "U12")])
