"""The classic exports of Nexis, in which each document starts like "1 of 20 DOCUMENTS"."""

import re
from collections.abc import Sequence

from storyjudge.formats.columns import Row
from storyjudge.formats.news import proquest
from storyjudge.formats.news.lines import COPYRIGHT, EXPORTS, lines_of, split_at
from storyjudge.formats.readers import ArticleReader, InputFile, Rows
from storyjudge.model.dates import day_in, month_in
from storyjudge.model.paths import suffix_of
from storyjudge.model.wording import tidy

_START = re.compile(
    r"(?:FOCUS - )?(?:\d+ (?:of|de|di|van|von|af|sur) \d+ DO[CK]UMENT\w*"
    r"|Do[ck]ument\w? \d+ (?:von|de|di|of|van|af|sur) \d+)",
    re.IGNORECASE,
)
_LABELLED = re.compile(r"([A-ZÀ-Ý][A-ZÀ-Ý-]+) ?:(?: (.*))?")
# Labels, in English, German, French, Dutch, Danish, Spanish and Italian.
_TITLE = ("HEADLINE", "TITLE", "ÜBERSCHRIFT", "TITEL", "TITRE", "KOP", "OVERSKRIFT", "TITULAR", "TITOLO")
_BODY = ("BODY", "TEXT", "TEXTE", "TEXTE-ARTICLE", "CORPS", "TEKST", "TEXTO", "TESTO")
LANGUAGE = ("LANGUAGE", "SPRACHE", "LANGUE", "TAAL", "SPROG", "IDIOMA", "LINGUA")
_LOADED = ("LOAD-DATE", "UPDATE", "DATE-CHARGEMENT", "LAAD-DATUM", "LAADDATUM", "FECHA-CARGA")
_OTHERS = """
    BYLINE SECTION LENGTH DATELINE HIGHLIGHT GRAPHIC SUBJECT GEOGRAPHIC PERSON COMPANY INDUSTRY ORGANIZATION COUNTRY
    CITY STATE REGION URL TYPE TICKER SOURCE SERIES NAME EDITION DISTRIBUTION AUTOR RUBRIK LÄNGE GRAFIK AUTEUR RUBRIQUE
    LONGUEUR SUJET SOCIETE PERSONNE ORGANISATION ENCART GRAPHIQUE ORIGINE-DEPECHE LOCALISATION-GEO SECTEUR-ACTIVITE
    SYMBOLE-BOURSIER TYPE-PUBLICATION CODE-REVUE LENGTE SECTIE RUBRIEK ONDERWERP ILLUSTRATIE LÆNGDE SEKTION FORFATTER
    EMNE SECCIÓN LONGITUD SEZIONE LUNGHEZZA AUTORE
"""
_KNOWN = {*_TITLE, *_BODY, *LANGUAGE, *_LOADED, *_OTHERS.split()}
_RIGHTS = re.compile(r"All Rights Reserved|Alle Rechte|Tous Droits|Alle rettigheder", re.IGNORECASE)
_LONGEST_HEAD = 8  # Paragraphs before the first field.


def _paragraphs(file: InputFile) -> list[str]:
    if suffix_of(file.path) != ".txt":
        return lines_of(file)
    # Text is wrapped, so a paragraph ends at a blank line. But a source may stand straight under its copyright.
    found = []
    for block in re.split(r"\n\s*\n", "\n".join(file.text.replace("\ufeff", "").splitlines())):
        lines = list(filter(None, map(tidy, block.split("\n"))))
        stand_alone = lines and (lines[0].startswith("Copyright ") or any(map(_START.fullmatch, lines)))
        found += lines if stand_alone else [" ".join(lines)]
    return list(filter(None, found))


def _label(paragraph: str) -> str:
    """Only a known one: a text may well start like "BERLIN: "."""
    match = _LABELLED.fullmatch(paragraph)
    if not match or (match[1] == "UPDATE" and not day_in(paragraph[:30])):
        return ""
    return match[1] if match[1] in _KNOWN or match[1].endswith(("-TYPE", "-CODE", "-DATE")) else ""


def _is_notice(paragraph: str) -> bool:
    return len(paragraph) < 200 and bool(COPYRIGHT.match(paragraph) or _RIGHTS.match(paragraph))


def _tail_start(document: Sequence[str]) -> int:
    """Where the index terms, the closing fields and the copyright begin."""
    closing = [at for at, text in enumerate(document) if _label(text) in _LOADED]
    for at, text in enumerate(document):
        # A language may also be given above the text, so it counts only if little but fields follows it.
        is_late = at > _LONGEST_HEAD or not closing
        if is_late and _label(text) in LANGUAGE and all(len(rest) < 200 or _label(rest) for rest in document[at:]):
            closing.append(at)
    notices = [at for at in range(max(2, len(document) - 4), len(document)) if _is_notice(document[at])]
    start = min(closing) if closing else notices[0] if notices else len(document)
    while start and (_label(document[start - 1]) or re.search(r"[A-Z] \(\d\d%\);?$", document[start - 1])):
        if _label(document[start - 1]) in _BODY:
            break
        start -= 1
    return start


def date_line(lines: Sequence[str]) -> tuple[int, str]:
    """The position and date of the line that is a date, rather than of a headline that mentions one; or -1."""
    days = [(at, day) for at, text in enumerate(lines) if (day := day_in(text))]
    plain = [(at, day) for at, day in days if day_in(lines[at][:32])]
    months = [(at, month) for at, text in enumerate(lines) if (month := month_in(text))]
    return next(iter(plain or months or days), (-1, ""))


def _fields(paragraphs: Sequence[str]) -> Row:
    """A paragraph with no label goes on from the one before."""
    row: Row = {}
    name = "notes"
    for text in paragraphs:
        if match := _LABELLED.fullmatch(text):
            name = "title" if match[1] in _TITLE else "lang" if match[1] in LANGUAGE else match[1].lower()
            name, text = f"other {name}" if name in ("id", "source", "published") else name, match[2] or ""
        elif _is_notice(text):
            name = "copyright"
        row[name] = f"{row.get(name, '')} {text}".strip()
    return row


def _head_fields_end(paragraphs: Sequence[str], start: int) -> int:
    """Fields run to a label such as BODY:, if there is one, or else to the first paragraph that has no label."""
    labels = [_label(text) for text in paragraphs[: start + 2 * _LONGEST_HEAD]]
    if body := [at for at in range(start, len(labels)) if labels[at] in _BODY]:
        return body[0]
    end = start
    for at in range(start, len(labels)):
        if labels[at]:
            end = at + 1
        elif not (_LABELLED.fullmatch(paragraphs[at]) and len(paragraphs[at]) < 80):
            break
    return end


def _document_row(document: Sequence[str]) -> Row:
    """It has its source, date and headline, then fields, the text, more fields, and a copyright."""
    tail = _tail_start(document)
    main = document[:tail]
    first_field = next((at for at, text in enumerate(main[: _LONGEST_HEAD + 1]) if _label(text)), None)
    dated, published = date_line(main[: first_field or 5])
    above = [text for text in main[: dated if dated >= 0 else 1] if not _is_notice(text)]
    start = dated + 1 if dated >= 0 else 1
    # Some sources put the headline between their name and the date.
    has_title_above = len(above) > 1 and not _is_notice(main[0]) and (first_field == start or len(main) <= start + 1)
    if first_field is None:
        first_field = start if has_title_above else start + 1
    heading = list(main[start:first_field])
    # Lines about the edition may come before the headline. Each part of a headline but the last ends in a semicolon.
    title = [above.pop()] if has_title_above else heading[-1:]
    del heading[-1:]
    while heading and heading[-1].endswith(";"):
        title.insert(0, heading.pop())
    end = _head_fields_end(main, first_field)
    body = list(main[end:])
    if body and _label(body[0]) in _BODY:
        body[0] = body[0].partition(":")[2].strip()
    source = above[-1 if _is_notice(main[0]) else 0] if above else ""
    row = {"title": " ".join(title), "source": source, "published": published, "edition": " ".join(heading)}
    return row | _fields(document[tail:]) | _fields(main[first_field:end]) | {"text": "\n\n".join(filter(None, body))}


def _rows(file: InputFile) -> Rows:
    _cover, *documents = split_at(_paragraphs(file), _START)
    for number, document in enumerate(documents, 1):
        yield f"document {number}", _document_row(document)


def _recognises(file: InputFile) -> bool:
    """ProQuest numbers its documents in the same way."""
    return any(map(_START.fullmatch, lines_of(file))) and not proquest.recognises(file)


CLASSIC = ArticleReader(EXPORTS, _rows, _recognises)
