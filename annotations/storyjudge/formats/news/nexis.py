"""Exports of Nexis: the classic text and HTML, and Nexis Uni's Word files."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from storyjudge.formats.columns import Row
from storyjudge.formats.news.markup import PAGES, page_markup, paragraphs, parse_page
from storyjudge.formats.opening import open_archive, parse_xml
from storyjudge.formats.readers import ArticleReader, InputFile, Rows
from storyjudge.model.dates import day_in
from storyjudge.model.paths import suffix_of
from storyjudge.model.problems import bad_line
from storyjudge.model.wording import tidy

CLASSIC_START = re.compile(r"(?:\d+ (?:of|de|di|van) \d+ DOCUMENT\w*|Do[ck]ument \d+ (?:von|de|of) \d+)", re.IGNORECASE)
_CLASSIC_FIELD = re.compile(
    r"(BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|LOAD-DATE|LANGUAGE|GRAPHIC|SUBJECT|GEOGRAPHIC|PERSON|COMPANY|INDUSTRY"
    r"|ORGANIZATION|COUNTRY|CITY|STATE|URL|TYPE|[A-Z]+-(?:TYPE|CODE|DATE)|AUTOR|RUBRIK|LÄNGE|SPRACHE|UPDATE|GRAFIK"
    r"|AUTEUR|RUBRIQUE|LONGUEUR|LANGUE|DATE-CHARGEMENT): (.*)"
)
_LANGUAGE_FIELDS = ("language", "sprache", "langue")
_UNI_END = re.compile(r"End of Document|Ende des Dokuments|Fin du document|Fin del documento|Fine del documento")
_UNI_BODY = ("Body", "Text", "Corps", "Cuerpo", "Corpo")
_UNI_TAIL = re.compile(r"Classification|Graphic|Load-Date:.*")
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def _split(paragraphs: Sequence[str], mark: re.Pattern[str]) -> Iterator[Sequence[str]]:
    cuts = [-1, *(at for at, text in enumerate(paragraphs) if mark.fullmatch(text)), len(paragraphs)]
    return (paragraphs[start + 1 : end] for start, end in pairwise(cuts))


def _blocks(file: InputFile) -> list[str]:
    if suffix_of(file.path) in PAGES:
        return paragraphs(parse_page(file)) if CLASSIC_START.search(page_markup(file)) else []
    return list(filter(None, map(tidy, re.split(r"\r?\n\s*\n", file.text))))


def _classic_rows(file: InputFile) -> Rows:
    """Each document has its source, date and headline, then fields, the text, more fields, and a copyright."""
    for number, document in enumerate(list(_split(_blocks(file), CLASSIC_START))[1:], 1):
        dated = next((at for at, text in enumerate(document[:4]) if day_in(text)), -1)
        row: Row = {
            "source": document[0] if dated > 0 else "",
            "published": day_in(document[dated]) if dated >= 0 else "",
        }
        rest = list(document[dated + 1 :])
        fields = [at for at, text in enumerate(rest) if _CLASSIC_FIELD.fullmatch(text)]
        # A line about the edition may come between the date and the headline, which is the last before the fields.
        head = fields[0] if fields and fields[0] <= 4 else 1
        last = fields[-1] if fields and fields[-1] > head and fields[-1] >= len(rest) - 4 else len(rest)
        for at in fields:
            name, _, value = rest[at].partition(": ")
            row["lang" if name.lower() in _LANGUAGE_FIELDS else name.lower()] = value
        if rest[last + 1 :] and not re.match(r"Copyright|©", rest[last + 1]):
            last = len(rest)
        text = "\n\n".join(rest[at] for at in range(head, last) if at not in fields)
        yield f"document {number}", row | {"title": rest[head - 1] if head and rest else "", "text": text}


def _word_rows(file: InputFile) -> Rows:
    """Each document has its headline, source and date, then a copyright, fields, and the text under "Body"."""
    with open_archive(file.path) as archive:
        root = parse_xml(archive.read("word/document.xml"), file.path.name)
    texts = (
        tidy("".join(run.text or " " for run in block.iter(f"{_WORD}t", f"{_WORD}br")))
        for block in root.iter(f"{_WORD}p")
    )
    documents = list(_split(list(filter(None, texts)), _UNI_END))[:-1]
    if not documents:
        raise bad_line(file.path, "", "the only Word files that are read are those of Nexis Uni")
    for number, document in enumerate(documents, 1):
        body = next((at for at, text in enumerate(document) if text in _UNI_BODY), len(document))
        # The first document has the cover page before it, so look back from the body, past the fields.
        dated = next(
            (
                at
                for at in range(body - 1, 1, -1)
                if day_in(document[at]) and not re.match(r"[^\d]{,20}:|Copyright", document[at])
            ),
            None,
        )
        if dated is None:
            yield f"document {number}", {"title": document[0] if document else "", "text": "\n\n".join(document[1:])}
            continue
        end = next((at for at in range(body, len(document)) if _UNI_TAIL.fullmatch(document[at])), len(document))
        pairs = (text.partition(": ") for text in (*document[dated + 1 : body], *document[end:]))
        row = {
            "lang" if name.lower() in _LANGUAGE_FIELDS else name.lower(): value
            for name, _, value in pairs
            if value and len(name) < 20
        }
        known = {"title": document[dated - 2], "source": document[dated - 1], "published": day_in(document[dated])}
        yield f"document {number}", row | known | {"text": "\n\n".join(document[body + 1 : end])}


CLASSIC = ArticleReader((".txt", *PAGES), _classic_rows, lambda file: any(map(CLASSIC_START.fullmatch, _blocks(file))))
UNI = ArticleReader((".docx",), _word_rows)
