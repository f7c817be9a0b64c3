"""Finds the clause that says what a name's owner did, or what was done to them."""

import re

from storyjudge_engine.detectors.infobox.surroundings import Surroundings
from storyjudge_engine.detectors.keyphrases.tagging.phrases import Use, plain
from storyjudge_engine.detectors.keyphrases.tagging.vocabulary import vocabulary

_ASIDE = r"(?:(?:,D,)?CP{1,3})?(?:(?:,D)?,w|,[TNPJDSfI]{1,9},|,(?=G))?"  # An age, a partner, "who" or an apposition.
_PREDICATE = re.compile(_ASIDE + r"((?:O?V|(?<=,)G)[VGO]{0,3}[TNPJDGSfIOVt]{0,11}[NPG])(?=[,.CwtfI]|$)")
_LONGEST_SENTENCE = 65  # Words. More are likely to be a list of links, run together.
_AFFILIATION = re.compile(r"fT?[NPJ]{0,3}P[NP]{0,2}")
_LEAD_IN = re.compile(r"(?:^|(?<=[,.Cw]))[TNPJDS]{0,4}[NP]O?V[VGO]{0,2}[TNPJDGSfI]{0,7}$")


def action(around: Surroundings) -> Use | None:
    """What the name's owner did, other than speak."""
    clause = statement(around)
    return clause if clause and _is_deed(clause) else None


def statement(around: Surroundings) -> Use | None:
    """The predicate of which the name is the subject."""
    use, before, after = around
    found = _PREDICATE.match(after)
    leading = before.rstrip("TPJS")
    # After a preposition, the verb belongs to an earlier noun.
    is_object = leading.endswith(("f", "I", "C", "G")) and not re.search("(?:^|V)P{1,3}(?:,D,)?C$", leading)
    if not found or (is_object and "w" not in after[: found.start(1)]):
        return None
    clause = Use(use.passage, use.stop + found.start(1), use.stop + found.end(1))
    following = use.passage.words[clause.stop : clause.stop + 1]
    is_cut = following == ["of"] or (found[1].endswith("G") and after[found.end() :].startswith(("f", "I", "w")))
    if is_cut or plain(clause.words[0]) == "to" or not _is_asserted(clause, use.first - len(before)):
        return None
    return clause


def involvement(around: Surroundings) -> Use | None:
    """A clause that ends with the name, as "Police arrested Travis Coake" does."""
    use, before, after = around
    if not (found := _LEAD_IN.search(before)):
        return None
    rest = re.match("S?[NPJ]*[NP]|", after)
    clause = Use(use.passage, use.first - len(found[0]), use.stop + (rest.end() if rest else 0))
    is_cut = use.passage.tags[clause.stop : clause.stop + 1] == "V"
    return clause if not is_cut and _is_deed(clause) and _is_asserted(clause, use.first - len(before)) else None


def affiliation(around: Surroundings) -> Use | None:
    """As in "Ann Lee of the Transport Union"."""
    use, _, after = around
    found = _AFFILIATION.match(after)
    return Use(use.passage, use.stop, use.stop + found.end()) if found and use.passage.words[use.stop] == "of" else None


def context(around: Surroundings) -> Use | None:
    """The words around the name, as far as punctuation, and past it if that leaves too few."""
    use, before, after = around
    left, right = (re.match("[^,.]{0,7}", side) for side in (before[::-1], after))
    first, stop = use.first - len(left[0] if left else ""), use.stop + len(right[0] if right else "")
    if stop - first < len(use.words) + 2:
        first, stop = use.first - len(before[-8:].lstrip(",.")), use.stop + len(after[:5].rstrip(",."))
    while stop > use.stop and use.passage.tags[stop - 1] not in "NP":
        stop -= 1
    return Use(use.passage, first, stop) if stop - first > len(use.words) else None


def _is_asserted(clause: Use, opening: int) -> bool:
    passage, doubts = clause.passage, vocabulary().doubts
    start, end = passage.sentence(clause.first)
    if passage.in_title_case or end - start > _LONGEST_SENTENCE:
        return False
    return not any(plain(word) in doubts for word in passage.words[opening : clause.stop])


def _is_deed(clause: Use) -> bool:
    lists, verbs = vocabulary(), re.search("[VG][VGO]*", clause.passage.tags[clause.first : clause.stop])
    words = [plain(word) for word in clause.words[verbs.start() : verbs.end()]] if verbs else []
    return not set(words) <= lists.auxiliaries and not set(words) & lists.speech_verbs
