"""Exports of ProQuest, as text, RTF or a page."""

import re
from collections.abc import Iterator, Sequence

from storyjudge.formats.columns import Row
from storyjudge.formats.news.lines import EXPORTS, lines_of
from storyjudge.formats.readers import ArticleReader, InputFile, Rows
from storyjudge.model.dates import day_in, month_in
from storyjudge.model.wording import counted

# Labels follow the language of ProQuest's site: English, French, German or Spanish.
_LABELS = {
    "id": "ProQuest document ID|ID de document ProQuest|ProQuest-Dokument-ID|ID del documento de ProQuest",
    "title": "Title|Titre|Titel|Título",
    "text": "Full text|Texte intégral|Volltext|Texto completo",
    "published": "Publication date|Date de publication|Publikationsdatum|Fecha de publicación",
    "source": "Publication title|Publication|Titre de publication|Titel der Publikation|Título de publicación",
    "url": "Document URL|URL du document|Dokument-URL|URL del documento",
    "lang": "Language of publication|Langue de publication|Publikationssprache|Idioma de la publicación",
    "author": "Author|Auteur|Autor",
    "abstract": "Abstract|Résumé|Kurzfassung|Resumen",
    "citation": "Publication info|Informations de publication|Informationen zur Publikation|Información de publicación",
    "subject": "Subject|Sujet|Thema|Materia",
    "location": "Location|Lieu|Ort|Lugar",
    "people": "People|Personnes|Personen|Personas",
    "company": "Company / organization|Société / organisation|Unternehmen/Organisation|Empresa/organización",
    "business terms": "Business indexing term|Terme d'indexation pour les affaires",
    "year": "Publication year|Année de publication|Erscheinungsjahr|Año de publicación",
    "database": "Database|Base de données|Datenbank|Base de datos",
    "links": "Links|Liens|Enlaces",
    "keywords": "Identifier / keyword",
    "classification": "Classification",
    "ethnicity": "Ethnicity",
    "web address": "URL",
}
_LABELLED = re.compile(r"([^\W\d][^:.\d]{1,44}):(?: (.*))?")
_BETWEEN = re.compile(r"_{55,65}|Do[ck]umento? \d+ (of|sur|de|von) \d+")
_HEADINGS = {"FULL TEXT": "Full text:", "ABSTRACT": "Abstract:", "DETAILS": "Subject:"}  # Of the layout for printing.
_ABSENT = ("Not available.", "None available.", "Non disponible.")
_FIRST = (
    "subject",
    "location",
    "people",
    "company",
    "business terms",
    "title",
    "source",
)  # Of the fields below a text.
_LONGEST_VALUE = 2  # Further lines of one field below the text.


def _key(label: str) -> str:
    """Exports drop a space from a label now and then."""
    return label.replace(" ", "").lower()


_NAMES = {_key(label): name for name, labels in _LABELS.items() for label in labels.split("|")}


def _name(line: str) -> str:
    match = _LABELLED.fullmatch(line)
    return _NAMES.get(_key(match[1]), "") if match else ""


def _ends_with_database(document: Sequence[str]) -> bool:
    """In a table, a field's value is on the line after its label."""
    last = " ".join(document[-2:]) if len(document) > 1 and document[-2].endswith(":") else document[-1]
    return _name(last) == "database" and not last.endswith(":")


def _documents(lines: Sequence[str]) -> Iterator[list[str]]:
    """A page has no rule between documents, but each ends with its database."""
    document: list[str] = []
    has_id = False
    for line in lines:
        if (has_id and _ends_with_database(document)) or _BETWEEN.fullmatch(line):
            yield document
            document, has_id = [], False
        if not _BETWEEN.fullmatch(line):
            document.append(_HEADINGS.get(line, line))
            has_id = has_id or _name(line) == "id"
    yield document


def _tail_start(document: Sequence[str], text_start: int) -> int:
    """Where the fields below the text begin. Found from the end, as the text may have a line like "Location: "."""
    start = max(
        (at for at, line in enumerate(document) if at > text_start and _name(line) == "id"), default=len(document)
    )
    unlabelled = 0
    for at in range(start - 1, text_start, -1):
        unlabelled = 0 if _LABELLED.fullmatch(document[at]) else unlabelled + 1
        is_prose = unlabelled and len(document[at]) > 60 and not document[at - 1].endswith(":")
        if start < len(document) and (unlabelled > _LONGEST_VALUE or (is_prose and _name(document[start]) in _FIRST)):
            break
        if _name(document[at]):
            start = at
    return start


def _fields(lines: Sequence[str]) -> Row:
    """A line with no label goes on from the one before."""
    row: Row = {}
    name = "heading"
    for line in lines:
        if (match := _LABELLED.fullmatch(line)) and (name != "heading" or _name(line)):
            label = match[1].lower()
            name, line = _name(line) or (f"other {label}" if label in _LABELS else label), match[2] or ""
        row[name] = f"{row.get(name, '')}\n\n{line}".strip()
    return row


def _document_row(document: Sequence[str]) -> Row:
    if document[0] == "LINKS":  # Those of the document before.
        document = document[2:] or document
    start = next((at for at, line in enumerate(document) if _name(line) == "text"), len(document))
    end = _tail_start(document, start)
    row = _fields(document[1:start]) | _fields(document[end:])
    row.pop("heading", None)
    text = "\n\n".join(document[start:end]).partition(":")[2].strip()
    written, citation = row.get("published", ""), row.get("citation", "")
    return row | {
        "id": row.get("id", "").replace(" ", ""),
        "title": row.get("title") or document[0],
        "text": "" if text in _ABSENT else text,
        "abstract": "" if row.get("abstract") in _ABSENT else row.get("abstract", ""),
        "published": day_in(written) or month_in(written) or day_in(citation[-100:]) or row.get("year", ""),
        "source": (row.get("source") or citation).partition(";")[0].strip(),  # The rest is its town.
    }


def _is_record(document: Sequence[str]) -> bool:
    """Not the cover, the contents or the terms of use."""
    return any(_name(line) in ("id", "citation", "text") for line in document)


def _rows(file: InputFile) -> Rows:
    without_text = 0
    for number, document in enumerate(filter(_is_record, _documents(lines_of(file))), 1):
        row = _document_row(document)
        without_text += not row["text"]
        yield f"document {number}", row | {"text": row["text"] or row["abstract"]}
    if without_text:
        file.note(f"{counted(without_text, 'document')} had no full text, so any abstract was taken")


def recognises(file: InputFile) -> bool:
    lines = lines_of(file)
    names = set(map(_name, lines))
    return "id" in names or ("citation" in names and any(map(_BETWEEN.fullmatch, lines)))


EXPORT = ArticleReader(EXPORTS, _rows, recognises)
