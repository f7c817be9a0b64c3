"""The word lists that ship for key-phrases and infoboxes."""

import tomllib
from functools import cache
from typing import Any, NamedTuple

from storyjudge_resources import FOLDER

INFOBOX_FOLDER = FOLDER / "infoboxes"


class Vocabulary(NamedTuple):
    """See words.toml for what each list is."""

    news_words: frozenset[str]
    page_parts: frozenset[str]
    outlets: frozenset[str]
    vague: frozenset[str]
    times: frozenset[str]
    courtesies: frozenset[str]
    titles: frozenset[str]
    organisation_heads: frozenset[str]
    place_heads: frozenset[str]
    concept_heads: frozenset[str]
    heads: frozenset[str]  # The last three together.
    place_openers: frozenset[str]
    concept_openers: frozenset[str]
    locatives: frozenset[str]
    company_endings: frozenset[str]
    generations: frozenset[str]
    particles: frozenset[str]
    offshoots: frozenset[str]
    person_nouns: frozenset[str]
    not_people: frozenset[str]
    organisation_nouns: frozenset[str]
    person_endings: tuple[str, ...]
    clipped_titles: dict[str, str]
    other_names: dict[str, str]
    nicknames: dict[str, str]
    name_links: frozenset[str]
    known_organisations: frozenset[str]
    known_concepts: frozenset[str]
    whole_names: frozenset[str]
    fragments: frozenset[str]
    doubts: frozenset[str]
    bare_nouns: frozenset[str]
    kinds_of_body: frozenset[str]
    auxiliaries: frozenset[str]
    speech_verbs: frozenset[str]


@cache
def vocabulary() -> Vocabulary:
    lists = tomllib.loads((INFOBOX_FOLDER / "words.toml").read_text(encoding="utf-8"))
    others: dict[str, Any] = {
        "person_endings": tuple(lists.pop("person_endings").split()),
        **{name: lists.pop(name) for name in ("clipped_titles", "other_names", "nicknames")},
    }
    sets: dict[str, Any] = {
        name: frozenset(word.replace("_", " ") for word in words.split()) for name, words in lists.items()
    }
    heads = sets["organisation_heads"] | sets["place_heads"] | sets["concept_heads"]
    return Vocabulary(**others | sets, heads=heads)
