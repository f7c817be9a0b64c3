"""Pages saved from Europresse, which is Eureka in Canada."""

import re
from typing import Any

from storyjudge.formats.columns import Row
from storyjudge.formats.news.lines import COPYRIGHT
from storyjudge.formats.news.markup import PAGES, paragraphs, parse_page, text_in
from storyjudge.formats.readers import ArticleReader, InputFile, Rows
from storyjudge.model.dates import day_in

_NUMBER = re.compile(r"\w+·(\d{4})(\d\d)(\d\d)·\S+")  # Like news·20240305·LM·123.
_ISSUE = re.compile(r",? no\. .*")
_LINK = re.compile(r"Cet article est paru dans|This article appeared in")


def _documents(file: InputFile) -> list[Any]:
    """Each is an <article> or, in pages from before 2013, a cell of a table."""
    names = parse_page(file).find_class("DocPublicationName")
    if any(name.xpath("ancestor::article") for name in names):
        return list(parse_page(file).xpath("//article[not(ancestor::article)]"))  # A post has no publication's name.
    holders = (name.xpath("ancestor::td[1]") or [name.getparent()] for name in names)
    return list(dict.fromkeys(holder for (holder,) in holders))


def _published(document: Any, number: str) -> str:
    headers = [" ".join(paragraphs(header)) for header in document.find_class("DocHeader")]
    # An English date may be split over several, and a blog's is among the other lines of the header.
    lines = [*headers, " ".join(headers), *(line for header in document.iter("header") for line in paragraphs(header))]
    days = [day_in(line[-119:]) or day_in(line[:119]) for line in lines]
    if (match := _NUMBER.fullmatch(number)) and not any(days[: len(headers) + 1]):
        return "-".join(match.groups())
    return next(filter(None, days), "")


def _document_row(document: Any) -> Row:
    lines = paragraphs(document)
    title = text_in(document, "titreArticleVisu", "TitreArticleVisu", "titreArticle")
    numbers = [match[0] for line in lines[-10:] if (match := _NUMBER.search(line))]
    number = text_in(document, "publiC-lblNodoc") or (numbers[-1] if numbers else "")
    if document.find_class("docOcurrContainer") or document.find_class("DocText"):
        body = text_in(document, "docOcurrContainer", "DocText", between="\n").split("\n")
    elif (section := document.find("section")) is not None:
        body = paragraphs(section)
    else:
        below = lines[lines.index(title) + 1 :] if title in lines else lines
        body = [line for line in below if not (COPYRIGHT.match(line) or _NUMBER.search(line))]
    links = [link.get("href", "") for link in document.iter("a") if _LINK.match(link.text_content().strip())]
    return {
        "id": number,
        "title": title,
        "text": "\n\n".join(line for line in body if not _LINK.match(line)),
        "published": _published(document, number),
        "source": _ISSUE.sub("", text_in(document, "DocPublicationName", between="\n").partition("\n")[0]),
        "url": links[0] if links else "",
        "author": text_in(document, "docAuthors"),
        "subtitle": text_in(document, "rdp__subtitle"),
        "header": text_in(document, "DocHeader"),
    }


def _rows(file: InputFile) -> Rows:
    for number, document in enumerate(_documents(file), 1):
        yield f"document {number}", _document_row(document)


PAGE = ArticleReader(PAGES, _rows, lambda file: bool(_documents(file)))
