"""WebAnno TSV 3, which INCEpTION writes too: a file for each document and judge, with a line for each token."""

import re
from collections.abc import Iterator

from storyjudge.formats.annotation import Annotation, LabelledSpan, code_point_offsets, utf16_length
from storyjudge.formats.opening import read_lines
from storyjudge.formats.readers import AnnotationReader, InputFile
from storyjudge.model.paths import stem_of
from storyjudge.model.problems import MAX_ROW_CHARACTERS, Refusal, bad_line

_TOKEN = re.compile(r"\d+-(\d+)(\.\d+)?\t(\d+)-(\d+)\t([^\t]*)\t?(.*)")
_ENTRY = re.compile(r"(?:\\.|[^|\\])+")  # Stacked annotations have | between them.
_NUMBERED = re.compile(r"(.*?)(?<!\\)\[(\d+)\]")  # One that spans several tokens has the same number on each.
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}
_GRAMMAR = ("POS", "Lemma", "MorphologicalFeatures", "Token", "Sentence", "SurfaceForm", "PdfPage")
_NOT_LABELS = ("identifier", "comment", "note", "notes")
_NOT_JUDGES = ("INITIAL_CAS", "CURATION_USER")


def _recognises(file: InputFile) -> bool:
    return next(read_lines(file.path, file.encoding), "").startswith("#FORMAT=WebAnno TSV")


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text)


def _span_layers(lines: list[str]) -> dict[str, list[int]]:
    """The columns that may hold each layer's labels, counted from the first after the token."""
    layers, at = {}, 0
    for line in lines:
        if line.startswith("#T_SP="):
            name, *features = filter(None, line.removeprefix("#T_SP=").split("|"))
            # A link to another span takes two columns: its role, and the type of its target.
            links = {n + step for n, feature in enumerate(features) if feature.startswith("ROLE_") for step in (0, 1)}
            plain = [at + n for n, feature in enumerate(features) if n not in links and feature not in _NOT_LABELS]
            if (short := name.rpartition(".")[2]) not in _GRAMMAR:
                layers[short] = plain or [at]
            at += max(1, len(features))
    return layers


def _labels(layer: str, cells: list[str]) -> Iterator[tuple[str, str]]:
    """Each annotation on a token, with its number if it has one. Its label is its first feature that is set."""
    for entries in zip(*(_ENTRY.findall(cell) for cell in cells if cell != "_"), strict=False):
        parts = [found.groups() if (found := _NUMBERED.fullmatch(entry)) else (entry, "") for entry in entries]
        yield next((_unescaped(value) for value, _ in parts if value != "*"), layer), parts[0][1]


def _read(file: InputFile) -> Iterator[Annotation]:
    lines = [line.rstrip("\r\n") for line in read_lines(file.path, file.encoding)]
    if not lines[0].startswith("#FORMAT=WebAnno TSV 3"):
        raise bad_line(file.path, 1, "only version 3 of WebAnno TSV is read")
    if stem_of(file.path) in _NOT_JUDGES:
        file.refuse(Refusal(file.path.name, "", "it is no judge's own work", harmless=True))
        return
    layers, text, units = _span_layers(lines), "", 0
    sentence: list[str] = []
    spans: dict[object, LabelledSpan] = {}
    for number, line in enumerate(lines, 1):
        if line.startswith("#Text="):
            sentence.append(_unescaped(line.removeprefix("#Text=").rstrip(" ")))
        elif line.strip() and not line.startswith("#"):
            token = _TOKEN.fullmatch(line)
            if not token or int(token[4]) > MAX_ROW_CHARACTERS:
                raise bad_line(file.path, number, "expected a token's number, its offsets and its text")
            start, end, cells = int(token[3]), int(token[4]), token[6].split("\t")
            if sentence:  # What lay between two sentences is not in the file, but its length is.
                added = " " * (start - units) + "\n".join(sentence)
                text, units, sentence = text + added, units + utf16_length(added), []
            for layer, columns in layers.items():
                for label, id_ in _labels(layer, [cells[at] for at in columns if at < len(cells)]):
                    key = (layer, id_) if id_ else len(spans)
                    first = spans.get(key, LabelledSpan(start, end, label))
                    spans[key] = first._replace(end=max(end, first.end))
    index_at = code_point_offsets(text)
    if not all(span.start in index_at and span.end in index_at for span in spans.values()):
        raise bad_line(file.path, "", "its offsets do not fit the text of its #Text= lines")
    placed = [LabelledSpan(index_at[start], index_at[end], label) for start, end, label in spans.values()]
    yield Annotation(text, stem_of(file.path), spans=placed)


WEBANNO = AnnotationReader((".tsv", ".tsv3"), _read, _recognises)
