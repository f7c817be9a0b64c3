"""CoNLL: a token on each line with its tag, such as B-LOC, and a blank line after each sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from storyjudge.formats.annotation import Annotation, LabelledSpan
from storyjudge.formats.opening import read_lines
from storyjudge.formats.readers import AnnotationReader, InputFile
from storyjudge.model.paths import stem_of, suffix_of
from storyjudge.model.problems import bad_line

_SUFFIXES = (".conll", ".conll2002", ".conll2003", ".iob", ".iob2", ".bio")
_TAG = re.compile(r"O|([BIESLU])(?:[-_](.+))?")  # IOB1, IOB2, IOBES and BILOU.
_NEW_DOCUMENT = "-DOCSTART-"
_SAMPLE_LINES = 2000

Token = tuple[int, list[str]]  # A line's number, and its cells.


def _cells(line: str) -> list[str]:
    """Empty for a blank line or a comment. A token may itself be #."""
    cells = [cell.strip() for cell in line.strip().split("\t")] if "\t" in line.strip() else line.split()
    is_comment = line.startswith("#") and not any(map(_TAG.fullmatch, cells[1:][-2:]))
    return [] if is_comment else cells


def _recognises(file: InputFile) -> bool:
    if suffix_of(file.path) in _SUFFIXES:
        return True
    rows = list(filter(None, map(_cells, islice(read_lines(file.path, file.encoding), _SAMPLE_LINES))))
    tags = [_TAG.fullmatch(cells[-1]) if len(cells) > 1 else None for cells in rows]
    return all(tags) and any(tag and tag[2] for tag in tags) and any(cells[-1] == "O" for cells in rows)


def _tag_column(file: InputFile, tokens: Sequence[Token]) -> int:
    """The last that has tags. In CoNLL-2003, those of chunks come before those of names."""
    width = max((len(cells) for _, cells in tokens), default=0)
    for at in reversed(range(1, width)):
        if sum(at < len(cells) and bool(_TAG.fullmatch(cells[at])) for _, cells in tokens) > len(tokens) / 2:
            return at
    raise bad_line(file.path, "", "no column has tags like B-LOC, I-LOC and O")


def _texts(lines: Sequence[Token]) -> Iterator[list[list[Token]]]:
    """The sentences of each text. Where no line starts a document, each sentence is a text."""
    sentences = [list(group) for is_filled, group in groupby(lines, lambda line: bool(line[1])) if is_filled]
    if not any(sentence[0][1][0] == _NEW_DOCUMENT for sentence in sentences):
        yield from ([sentence] for sentence in sentences)
        return
    document: list[list[Token]] = []
    for sentence in sentences:
        if sentence[0][1][0] == _NEW_DOCUMENT:
            yield document
            document, sentence = [], sentence[1:]
        document += filter(None, [sentence])
    yield document


def _read(file: InputFile) -> Iterator[Annotation]:
    lines = [(number, _cells(line)) for number, line in enumerate(read_lines(file.path, file.encoding), 1)]
    tokens = [line for line in lines if line[1] and line[1][0] != _NEW_DOCUMENT]
    tag_at = _tag_column(file, tokens)
    is_numbered = tag_at > 1 and all(cells[0].isdecimal() for _, cells in tokens)
    for sentences in filter(None, _texts(lines)):
        found = Annotation("", stem_of(file.path), spans=[], where=sentences[0][0][0], record=str(sentences[0][0][0]))
        bad = [
            line for one in sentences for line in one if tag_at >= len(line[1]) or not _TAG.fullmatch(line[1][tag_at])
        ]
        for number, _ in bad:
            file.refuse(bad_line(file.path, number, "expected a token and a tag like B-LOC, I-LOC or O"))
        if not bad:
            for sentence in sentences:
                _add_sentence(found, [(cells[is_numbered], cells[tag_at]) for _, cells in sentence])
            yield found


def _add_sentence(found: Annotation, tagged: Sequence[tuple[str, str]]) -> None:
    """The text has a space between tokens, and a line for each sentence."""
    assert found.spans is not None
    open_label = None
    for at, (token, tag) in enumerate(tagged):
        found.text += " " if at else "\n" if found.text else ""
        start, found.text = len(found.text), found.text + token
        position, label = tag[0], tag[2:] or "Span"
        if position in "IEL" and label == open_label:
            found.spans[-1] = found.spans[-1]._replace(end=len(found.text))
        elif position != "O":
            found.spans.append(LabelledSpan(start, len(found.text), label))
        open_label = label if position in "BI" else None


CONLL = AnnotationReader((*_SUFFIXES, ".txt", ".tsv"), _read, _recognises)
