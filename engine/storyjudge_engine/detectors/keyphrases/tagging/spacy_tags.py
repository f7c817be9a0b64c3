"""Takes a passage's tags from the Doc of a trained spaCy pipeline."""

from bisect import bisect_left
from typing import TYPE_CHECKING

from storyjudge_engine.detectors.keyphrases.tagging.passages import Passage

if TYPE_CHECKING:
    from spacy.tokens import Doc

_ENGLISH_TAGS = {"VBN": "G", "VBG": "G", "POS": "S", "PRP$": "T"}
_TAGS = {
    "NOUN": "N",
    "PROPN": "P",
    "ADJ": "J",
    "NUM": "D",
    "CCONJ": "C",
    "DET": "T",
    "ADP": "I",
    "VERB": "V",
    "AUX": "V",
    "PUNCT": ".",
    "SPACE": ".",
}
_KINDS = {
    label: kind
    for kind, labels in {
        "p": "PERSON PER",
        "l": "GPE LOC FAC",
        "o": "ORG",
        "n": "EVENT LAW PRODUCT WORK_OF_ART MISC",
        "g": "NORP LANGUAGE",
        "t": "DATE TIME MONEY PERCENT QUANTITY",
    }.items()
    for label in labels.split()
}


def copy_tags(doc: "Doc", passage: Passage) -> None:
    """Where spaCy splits a word, as at a hyphen, the last piece speaks for it."""
    tokens = [(t.idx, _ENGLISH_TAGS.get(t.tag_) or _TAGS.get(t.pos_, "O"), _KINDS.get(t.ent_type_, "-")) for t in doc]
    starts = [start for start, _, _ in tokens]
    ends = (start + max(1, len(word.rstrip("."))) for start, word in zip(passage.starts, passage.words, strict=True))
    last = [tokens[bisect_left(starts, end) - 1] for end in ends]
    passage.tags = "".join(tag for _, tag, _ in last)
    passage.kinds = "".join(kind for _, _, kind in last)
