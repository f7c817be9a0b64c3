"""When two spellings are one label."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from storyjudge.model.wording import tidy


@lru_cache(maxsize=65536)
def label_key(label: str) -> str:
    """ "Yes", "yes" and " yes" are one label, and so are 2 and 2.0."""
    key = unicodedata.normalize("NFKC", tidy(label)).casefold()
    return re.sub(r"^(-?\d+)[.,]00?$", r"\1", key)


def label_number(label: str) -> float | None:
    """The label's value, if it is a number. "1,000" could be either of two, so it is none."""
    try:
        number = float(re.sub(r"^(-?\d+),(\d\d?|\d{4,})$", r"\1.\2", label))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


class Spellings:
    """Gives every spelling of a label, or of a judge's name, the form first seen."""

    def __init__(self, *known: str, former: Iterable[tuple[str, str]] = ()) -> None:
        self._usual = {label_key(label): label for label in known} | {label_key(old): new for old, new in former}

    def usual(self, label: str) -> str:
        key = label_key(label)
        return self._usual.get(key) or self._usual.setdefault(key, tidy(label))
