"""Loads spaCy's pipelines, and runs the trained ones. This is all that a worker process needs."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.language.identify import UNKNOWN
from storyjudge_engine.language.models import Model

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

Depth = Literal["tokens", "entities", "parse"]

_PIECE = 10_000  # Characters parsed at once. The parser's memory grows with them.
_BEYOND_ENTITIES = ("tok2vec", "tagger", "morphologizer", "parser", "attribute_ruler", "lemmatizer")


class Request(NamedTuple):
    model: Model | None
    depth: Depth
    title: str
    text: str


@cache
def blank_pipeline(lang: str) -> "Language":
    """The language's tokenizer, and the vocabulary of all its Docs, on which to build matchers."""
    import spacy

    try:
        return spacy.blank(lang)
    except ImportError:  # spaCy lacks the language, or needs another package to split it.
        return spacy.blank(UNKNOWN)


def annotate(requests: Sequence[Request]) -> list[bytes]:
    """The Docs of each title and text, serialised. The requests share a pipeline and a depth."""
    from spacy.tokens import Doc, DocBin

    model = requests[0].model
    assert model
    if not model.is_installed:
        raise StoryjudgeError(
            f"A worker lacks the {model.language} language model. On each, run: storyjudge models install {model.lang}"
        )
    nlp = _trained_pipeline(str(model.folder), requests[0].depth)
    split = [[_pieces(request.title), _pieces(request.text)] for request in requests]
    docs = iter(nlp.pipe((piece for fields in split for pieces in fields for piece in pieces), batch_size=16))

    def joined(count: int) -> Doc:
        if count == 1:
            return next(docs)
        return Doc.from_docs([next(docs) for _ in range(count)], ensure_whitespace=False)

    return [DocBin(docs=[joined(len(pieces)) for pieces in fields]).to_bytes() for fields in split]


def restore(stored: bytes, lang: str) -> list["Doc"]:
    from spacy.tokens import DocBin

    return list(DocBin().from_bytes(stored).get_docs(blank_pipeline(lang).vocab))


def _pieces(text: str) -> list[str]:
    pieces, start = [], 0
    while len(text) - start > _PIECE:
        breaks = (text.rfind(mark, start + _PIECE // 2, start + _PIECE) + len(mark) for mark in ("\n", ". ", " "))
        end = next((end for end in breaks if end > start + _PIECE // 2), start + _PIECE)
        pieces.append(text[start:end])
        start = end
    return [*pieces, text[start:]]


@lru_cache(maxsize=1)  # Requests arrive sorted by language, and a pipeline takes up to 300 MB.
def _trained_pipeline(folder: str, depth: Depth) -> "Language":
    import spacy

    try:
        return spacy.load(folder, exclude=["senter", *(_BEYOND_ENTITIES if depth == "entities" else ())])
    except Exception as error:  # A damaged file can fail in any of spaCy's readers.
        raise StoryjudgeError(f"The language model in {folder} is damaged. Delete it and install it again.") from error
