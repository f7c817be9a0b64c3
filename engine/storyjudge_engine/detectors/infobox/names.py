"""Finds the names in a passage, without the titles before them."""

import re
from collections.abc import Iterator

from storyjudge_engine.detectors.keyphrases.tagging.frequencies import frequencies
from storyjudge_engine.detectors.keyphrases.tagging.passages import NAME_KINDS, Passage
from storyjudge_engine.detectors.keyphrases.tagging.phrases import Use, plain, singular
from storyjudge_engine.detectors.keyphrases.tagging.vocabulary import vocabulary

_NAME = re.compile(r"W(?:l{0,2}W)*")  # Words of a name, and the links between them.
_LONGEST = 8


def find_names(passage: Passage) -> Iterator[Use]:
    for run in _NAME.finditer(_marks(passage)):
        for start, stop in _parts(passage, *run.span()):
            first = start + 1 if _opens_with_common_word(passage, start, stop) else start
            if _is_agency_dateline(passage, first, stop):
                continue
            if 1 < stop - first <= _LONGEST or (stop - first == 1 and _stands_alone(plain(passage.words[first]))):
                yield Use(passage, first, stop)


def _is_agency_dateline(passage: Passage, first: int, stop: int) -> bool:
    """As in "SYDNEY (Wire) -", which says where the reporter sat."""
    return first == 0 and passage.words[0].isupper() and passage.words[stop : stop + 1] == ["("]


def _opens_with_common_word(passage: Passage, first: int, stop: int) -> bool:
    """Whose capital is only the sentence's, as in "Inferno at depot" or "Seismologist Nino Gvelesiuri"."""
    if passage.sentence(first)[0] != first and not passage.in_title_case:
        return False
    word = plain(passage.words[first])
    if stop - first > 2 and passage.kinds[stop - 1] == "p" and word.endswith("ist"):
        return True
    is_common = singular(word) in frequencies().common and not passage.words[first].isupper()
    return is_common and (stop - first == 1 or (stop - first > 2 and passage.kinds[stop - 2 : stop] == "pp"))


def _stands_alone(word: str) -> bool:
    lists = vocabulary()
    is_part = any(word in one for one in (lists.heads, lists.fragments, lists.titles, lists.generations, lists.times))
    return len(word) > 1 and (word in lists.whole_names or not is_part)


def _marks(passage: Passage) -> str:
    lists, words = vocabulary(), passage.words
    # In Title Case a capital says nothing, so only the tagger's word counts.
    title_case = passage.in_title_case
    marks: list[str] = []
    for at, (word, tag, kind) in enumerate(zip(words, passage.tags, passage.kinds, strict=True)):
        if word[0].isupper() or (word[0].isalpha() and tag == "P" and not word.islower()):
            named = kind in NAME_KINDS or (tag == "P" and not title_case and kind != "t")
            is_function_word = tag in "TIC" and len(word) < 5
            is_time = kind not in NAME_KINDS and plain(word) in lists.times
            is_word = named and not (is_function_word or is_time)
            is_word |= word == "Day" and marks[-1:] == ["W"]
            marks.append("W" if is_word or (len(word) == 2 and word[1] == "." and at) else " ")
        elif word in lists.name_links:
            marks.append("l" if kind in NAME_KINDS or word in lists.particles else " ")
        else:
            marks.append("l" if word in lists.particles or (tag == "S" and kind in "on") else " ")
    return "".join(marks)


def _parts(passage: Passage, first: int, stop: int) -> Iterator[tuple[int, int]]:
    """There are two names in "Texas Gov. Greg Abbott", and none in "Prime Minister"."""
    lists, kinds = vocabulary(), passage.kinds
    plains = {at: plain(passage.words[at]) for at in range(first, stop)}
    titles = [at for at, word in plains.items() if word in lists.titles or word in lists.courtesies]
    if plains[stop - 1] in lists.heads and kinds[stop - 1] != "p":
        yield first, stop
        return
    person = stop
    while person > first and kinds[person - 1] == "p":
        person -= 1
    # A title inside a person's name is part of it, as in Martin Luther King Jr.
    if before := [at for at in titles if at < stop - 1 and (at <= person or at == first)]:
        person = max(before[-1] + 1, person if person < stop else 0)
        if plains.get(person) in lists.name_links or (kinds[before[-1]] in "lon" and "p" not in kinds[person:stop]):
            person = stop
    elif stop - person == 1 and person > first and kinds[person - 1] != "g":
        person = stop
    elif person == first + 1 and kinds[first] in "on" and passage.words[first].istitle():
        is_known = plains[first] in lists.heads | lists.fragments or singular(plains[first]) in frequencies().rarities
        person = person if is_known else first  # A first name that the tagger missed.
    if first < person < stop or (person == stop and titles and kinds[titles[-1]] not in NAME_KINDS):
        office = min((at for at in titles if at < person), default=person)
        if body := re.match("[lo]+", kinds[first:office]):
            yield first, first + body.end()
        yield person, stop
    elif set(kinds[first:stop]) & set(NAME_KINDS) or stop - first > 1 or plains[first] in lists.whole_names:
        yield first, stop
