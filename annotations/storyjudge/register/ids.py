"""The ids of events, such as E7K3Q2M."""

from collections.abc import Callable
from hashlib import blake2b
from itertools import count

_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's, which leave out those that are easily misread.
_LENGTH = 6


def new_id(origin: str, is_taken: Callable[[str], bool]) -> str:
    """It follows from the event's `origin`, so that two copies of a project give one event the same id.

    Counting up would give the same id to different events. The E keeps spreadsheets from reading a number.
    """
    digests = (blake2b(f"{origin} {attempt}".encode(), digest_size=_LENGTH).digest() for attempt in count())
    ids = ("E" + "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest) for digest in digests)
    return next(id_ for id_ in ids if not is_taken(id_))
