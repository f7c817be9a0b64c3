"""Corrects English spelling and leaves names alone."""

from collections.abc import Mapping, Set

from symspellpy import SymSpell, Verbosity

from storyjudge_engine.detectors.posts.lexicon import english
from storyjudge_engine.progress import Progress, paced

_SHORTEST = 5  # Shorter words are one edit from too many others.
_LONG = 10  # From this length a word may hold two slips.
_MOST_USES = 2  # A spelling that more posts use is meant.
_COMMONER = 3  # How many times more the posts must use the correction than the slip.


def corrections(counts: Mapping[str, int], protected: Set[str], progress: Progress) -> dict[str, str]:
    """Maps rare unknown words to dictionary words that the posts use often. `counts` has lower-case words."""
    dictionary = english()
    speller = SymSpell(max_dictionary_edit_distance=2)
    targets = [word for word, count in counts.items() if count >= _COMMONER and word in dictionary]
    for word in paced(targets, "Correcting spelling", progress):
        speller.create_dictionary_entry(word, counts[word])
    suspects = [
        word
        for word, count in counts.items()
        if count <= _MOST_USES and len(word) >= _SHORTEST and word.isascii() and word.isalpha()
        if word not in dictionary and word not in protected
    ]
    found = {}
    for word in paced(suspects, "Correcting spelling", progress):
        for match in speller.lookup(word, Verbosity.TOP, 2 if len(word) >= _LONG else 1):
            # People seldom get the first letter wrong.
            if match.term[0] == word[0] and match.count >= _COMMONER * counts[word]:
                found[word] = match.term
    return found
