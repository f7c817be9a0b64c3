"""Spans as spaCy's training data."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin
from spacy.util import filter_spans

from storyjudge.formats.annotation import Annotation
from storyjudge.formats.files import replacing
from storyjudge_engine.errors import StoryjudgeError


def write(path: Path, annotations: Sequence[Annotation]) -> None:
    """Every span is in `doc.spans["sc"]`, and those that do not overlap are in `doc.ents`."""
    nlp, docs = spacy.blank("xx"), DocBin(store_user_data=True)
    for found in annotations:
        if found.spans is None:
            raise StoryjudgeError("A DocBin holds only spans, so it suits places, key-phrases and named events.")
        if found.skipped:
            continue
        # Tokens are also cut at the ends of each span, so that none has to be moved or dropped.
        tokens = nlp.tokenizer(found.text)
        edges = {edge for token in tokens for edge in (token.idx, token.idx + len(token))}
        cuts = sorted({0, len(found.text), *edges, *(edge for span in found.spans for edge in span[:2])})
        words, spaces = list[str](), list[bool]()
        for start, end in pairwise(cuts):
            if (
                found.text[start:end] == " "
                and spaces
                and not spaces[-1]
                and not any(span.start == start or span.end == end for span in found.spans)
            ):
                spaces[-1] = True
            else:
                words.append(found.text[start:end])
                spaces.append(False)
        doc = Doc(nlp.vocab, words, spaces, user_data={**found.ids(), "judge": found.judge})
        spans = [made for span in found.spans if (made := doc.char_span(*span))]
        doc.spans["sc"] = spans
        doc.set_ents(filter_spans(spans))
        docs.add(doc)
    with replacing(path) as draft:
        draft.write_bytes(docs.to_bytes())
