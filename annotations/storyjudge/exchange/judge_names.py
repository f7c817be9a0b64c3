"""Naming the judge of a file that does not say who they are."""

import re
from collections.abc import Sequence, Set
from pathlib import PurePath
from typing import NamedTuple

from storyjudge.formats.codes.headers import is_judge
from storyjudge.model.labels import label_key
from storyjudge.model.paths import stem_of

_FIRST_ACCOUNT = re.compile(r"user \d+|admin|all")


class Work(NamedTuple):
    """One person's file or sheet."""

    file: PurePath  # With its folders.
    name: str  # What they are called if nothing speaks against it.
    items: Set[str]
    is_in_folder: bool = False  # Whether a whole folder or archive was given.


def is_anonymous(name: str) -> bool:
    """Everyone who runs a tool on their own computer is its admin, or its user 1."""
    return bool(_FIRST_ACCOUNT.fullmatch(name))


def judge_names(works: Sequence[Work]) -> list[str]:
    """Two files about the same items are two people's. They go by their own names, or the files', or the folders'."""
    own = [work.name for work in works]
    folders = [work.file.parent.name.removesuffix(".zip") for work in works]
    ways = [own, [stem_of(work.file) for work in works], folders]
    are_documents = all(work.is_in_folder and not is_judge(work.name) and not is_anonymous(work.name) for work in works)
    if len(works) > len(set(folders)) and are_documents:  # A folder for each judge, with a file for each document.
        ways.insert(0, folders)
    return next((names for names in ways if all(names) and _tells_apart(names, works)), own)


def _tells_apart(names: Sequence[str], works: Sequence[Work]) -> bool:
    done: dict[str, set[str]] = {}
    for name, work in zip(names, works, strict=True):
        if not done.setdefault(label_key(name), set()).isdisjoint(work.items):
            return False
        done[label_key(name)] |= work.items
    return True
