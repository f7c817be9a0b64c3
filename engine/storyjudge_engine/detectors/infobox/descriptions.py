"""Finds what a name is called where it stands: "curator Hugo Maes", or "Maes, the museum's curator"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from storyjudge_engine.detectors.infobox.surroundings import Surroundings
from storyjudge_engine.detectors.keyphrases.tagging.phrases import Use, plain, singular
from storyjudge_engine.detectors.keyphrases.tagging.vocabulary import vocabulary

_OWNER = r"(?:[NPJ]{1,3}S)?"
_NOUN_PHRASE = rf"{_OWNER}[NPJGD]{{0,5}}[NP]"
_TITLE = re.compile(rf"{_OWNER}[NPJ]{{0,5}}[NP]$")
_OFFICE = re.compile(r"[NPJ]{0,3}[NP](?=fP{1,2}$)")  # As in Secretary of State.
_INTRODUCTION = re.compile(rf"(?:^|[V.,C])T?({_OWNER}[NPJG]{{0,4}}N(?:fT?[NPJ]{{0,3}}[NP])?),$")
_KIND_AFTER = re.compile("N(?![NP])")
_APPOSITION = re.compile(rf"(?:,D)?,T?({_NOUN_PHRASE}(?:(?:[fI]|CN?[fI]?)T?{_NOUN_PHRASE}){{0,2}})(?=[,.wGV]|$)")


class Description(NamedTuple):
    head: str  # Its main noun, in full and in the singular.
    words: Use


def descriptions(around: Surroundings, is_person: bool) -> Iterator[Description]:
    use, before, after = around
    passage = use.passage
    if is_person and use.stop - use.first > 1 and _follows_a_bare_noun(around):
        yield Description(full_title(passage.words[use.first - 1]), Use(passage, use.first - 1, use.first))
    elif not passage.is_tagged:
        return
    elif not after.startswith(("N", "P")):
        for first, head, stop in _beside(around):
            if _can_describe(Use(passage, first, stop), head, is_person):
                yield Description(full_title(passage.words[head]), Use(passage, first, stop))
    elif not is_person and before.endswith("T") and _KIND_AFTER.match(after):
        kind = Use(passage, use.stop, use.stop + 1)  # As in "the Rail Commun union".
        if plain(kind.words[0]) in vocabulary().kinds_of_body:
            yield Description(full_title(kind.words[0]), kind)


def _follows_a_bare_noun(around: Surroundings) -> bool:
    """As in "said cabbie Des Orrell". Without a tagger, as in "la déléguée Maëlle Tournadre"."""
    use, before, _ = around
    if not before.endswith(("N", "J", "P")) or not use.passage.words[use.first - 1].islower():
        return False
    if not use.passage.is_tagged:
        return before.endswith("ON")
    return before[-2:-1] == "V" and plain(use.passage.words[use.first - 2]) in vocabulary().speech_verbs


def _beside(around: Surroundings) -> Iterator[tuple[int, int, int]]:
    """The first word, the head and the stop of each noun phrase that is set beside the name."""
    use, before, after = around
    opening = use.first - len(before)
    if title := _TITLE.search(before):
        yield opening + title.start(), use.first - 1, use.first
        if (office := _OFFICE.search(before)) and plain(use.passage.words[use.first - 1]) not in vocabulary().titles:
            yield opening + office.start(), opening + office.end() - 1, use.first
    elif after.startswith((",", ".")) and (introduction := _INTRODUCTION.search(before)):
        yield _with_head(opening, introduction)
    if apposition := _APPOSITION.match(after):
        # In "After a letter to Ryan, the senator resigned", the senator is someone else.
        is_subject = after[apposition.end() :].startswith(("V", "G")) and before.rstrip("TPJN").endswith(("f", "I"))
        if not is_subject:
            yield _with_head(use.stop, apposition)


def full_title(word: str) -> str:
    return vocabulary().clipped_titles.get(singular(word), singular(word))


def _with_head(offset: int, found: re.Match[str]) -> tuple[int, int, int]:
    link = re.search("[fIC]", found[1])
    first = offset + found.start(1)
    return first, first + (link.start() if link else len(found[1])) - 1, offset + found.end(1)


def _can_describe(words: Use, head: int, is_person: bool) -> bool:
    lists, passage = vocabulary(), words.passage
    word, is_small = plain(passage.words[head]), passage.words[head].islower() or passage.sentence(head)[0] == head
    if words.stop - words.first == 1 and word in lists.bare_nouns:
        return False
    if not is_person:
        return is_small and (word in lists.organisation_nouns or word in lists.organisation_heads)
    if word in lists.titles or word in lists.person_nouns:
        return True
    return is_small and word.endswith(lists.person_endings) and word not in lists.not_people
