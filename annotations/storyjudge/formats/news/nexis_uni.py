"""The exports of Nexis Uni, in which each document ends with "End of Document"."""

import re
from collections.abc import Sequence

from storyjudge.formats.columns import Row
from storyjudge.formats.news.lines import COPYRIGHT, EXPORTS, lines_of, split_at
from storyjudge.formats.news.nexis import LANGUAGE, date_line
from storyjudge.formats.readers import ArticleReader, InputFile, Rows
from storyjudge.model.problems import bad_line

_END = re.compile(
    r"End of Document|Ende des Dokuments|Fin du document|Fin del documento|Fine del documento|Einde van (het )?document"
)
_BODY = ("Body", "Text", "Corps", "Texte", "Tekst", "Hoofdtekst", "Cuerpo", "Corpo")
_TAIL = re.compile(r"Classification|Klassifizierung|Classificatie|Graphic|(Load-Date|Date de chargement) ?:.*")
_FIELD = re.compile(r"([^\d:]{1,20}?) ?: (.+)")
_LONGEST_HEAD = 25  # Lines from the headline to the text.


def _document_row(document: Sequence[str]) -> Row:
    """It has its headline, source and date, then a copyright, fields, and the text under "Body"."""
    body = next((at for at, text in enumerate(document) if text in _BODY), len(document))
    # The first document has a cover page and a list of the others before it, so look back from the text.
    above = range(body - 1, max(1, body - _LONGEST_HEAD), -1)
    notice = next((at for at in above if COPYRIGHT.match(document[at])), body)
    places = [at for at in above if at < notice and not _FIELD.fullmatch(document[at])]
    found, published = date_line([document[at] for at in places])
    if not published:
        return {"title": document[0], "text": "\n\n".join(document[body + 1 :] or document[1:])}
    dated = places[found]
    end = next((at for at in range(body, len(document)) if _TAIL.fullmatch(document[at])), len(document))
    fields = filter(None, map(_FIELD.fullmatch, (*document[dated + 1 : body], *document[end:])))
    row = {"lang" if field[1].upper() in LANGUAGE else field[1].lower(): field[2] for field in fields}
    known = {"title": document[dated - 2], "source": document[dated - 1], "published": published}
    return row | known | {"text": "\n\n".join(document[body + 1 : end])}


def _rows(file: InputFile) -> Rows:
    *documents, rest = split_at(lines_of(file), _END)
    for number, document in enumerate(filter(None, documents), 1):
        yield f"document {number}", _document_row(document)
    if any(text in _BODY for text in rest):
        file.refuse(bad_line(file.path, f"document {len(documents) + 1}", "it is cut short"))


def _recognises(file: InputFile) -> bool:
    """Any text might end with those words, but in this sort of file they are never alone."""
    ends = sum(1 for line in lines_of(file) if _END.fullmatch(line))
    return ends > 1 or (ends == 1 and any(line in _BODY for line in lines_of(file)))


UNI = ArticleReader(EXPORTS, _rows, _recognises)
