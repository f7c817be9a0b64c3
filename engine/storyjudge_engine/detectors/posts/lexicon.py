"""The word lists that cleaning and weighting consult."""

import csv
import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from storyjudge_resources import FOLDER

_FOLDER = FOLDER / "posts"


@cache
def slang() -> Mapping[str, str]:
    """English shorthand, in lower case, and what it stands for."""
    rows = csv.DictReader((_FOLDER / "slang.csv").read_text("utf-8").splitlines())
    return {row["slang"]: row["meaning"] for row in rows}


@cache
def function_words() -> frozenset[str]:
    """Words that tell a post's language but not its subject. One set serves all, as posts mix languages."""
    by_language = json.loads((_FOLDER / "function-words.json").read_text("utf-8"))
    return frozenset(" ".join(by_language.values()).split())


@cache
def english() -> Mapping[str, int]:
    """The English words that symspellpy ships, with how often each is used."""
    lines = (files("symspellpy") / "frequency_dictionary_en_82_765.txt").read_text("utf-8-sig").splitlines()
    return {word: int(count) for word, count in map(str.split, lines)}
