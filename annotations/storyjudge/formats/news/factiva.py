"""Exports of Factiva, as XML or as a saved page."""

import re
from typing import Any

from storyjudge.formats.columns import Row
from storyjudge.formats.news.markup import PAGES, paragraphs, parse_page
from storyjudge.formats.opening import parse_xml, read_bytes
from storyjudge.formats.readers import ArticleReader, InputFile, Rows
from storyjudge.model.dates import day_in
from storyjudge.model.wording import tidy


def _xml_rows(file: InputFile) -> Rows:
    root = parse_xml(read_bytes(file.path), file.path.name)
    for number, article in enumerate(root.iterfind(".//{*}ppsarticle/{*}article"), 1):
        texts = (_words(article, f"{part}/{{*}}paragraph", "\n\n") for part in ("leadParagraph", "tailParagraphs"))
        names = {"id": "accessionNo", "title": "headline", "published": "publicationDate", "source": "sourceName"}
        names |= {"lang": "baseLanguage", "author": "byline", "section": "sectionName"}
        row = {ours: _words(article, theirs, " ") for ours, theirs in names.items()}
        yield f"article {number}", row | {"text": "\n\n".join(filter(None, texts))}


def _words(article: Any, path: str, between: str) -> str:
    return between.join(tidy("".join(found.itertext())) for found in article.iterfind(f"{{*}}{path}"))


def _articles_in(file: InputFile) -> list[Any]:
    """Their class is like "article enArticle", which also gives the language."""
    divs = parse_page(file).find_class("article")
    return [div for div in divs if re.search(r"\b[a-z]{2,4}Article\b", div.get("class"))]


def _page_rows(file: InputFile) -> Rows:
    for number, article in enumerate(_articles_in(file), 1):
        lang = re.findall(r"\b([a-z]{2})[a-z]*Article\b", article.get("class"))[0]
        codes = {
            tidy(cell.text_content()): cell.getnext()
            for cell in article.find_class("index")
            if cell.getnext() is not None
        }
        row = _from_codes(codes) if codes else _from_layout(article)
        yield f"article {number}", row | {"id": row["id"].rpartition(" ")[2], "lang": lang}


def _from_codes(codes: dict[str, Any]) -> Row:
    """The display with indexing, where each field has its code beside it."""
    found = {code: "\n\n".join(paragraphs(cell)) for code, cell in codes.items()}
    names = {"id": "AN", "title": "HD", "source": "SN", "author": "BY", "section": "SE"}
    text, written = "\n\n".join(filter(None, map(found.get, ("LP", "TD")))), found.get("PD", "")
    return {ours: tidy(found.get(code, "")) for ours, code in names.items()} | {
        "text": text,
        "published": day_in(written) or written,
    }


def _from_layout(article: Any) -> Row:
    """The plain display: a headline, then lines for the date, time and source, the paragraphs, and the number."""
    lines = [tidy(div.text_content()) for div in article.findall("div") if div.get("id") != "hd"]
    dated = next((at for at, line in enumerate(lines) if day_in(line)), len(lines))
    after = [line for line in lines[dated + 1 :] if not re.match(r"\d\d?:\d\d", line)]
    numbers = re.findall(r"Do[ck]ument\w* \w{20,}", article.text_content())
    return {
        "id": numbers[-1] if numbers else "",
        "title": tidy(" ".join(div.text_content() for div in article.iterfind(".//div[@id='hd']"))),
        "published": day_in(lines[dated]) if dated < len(lines) else "",
        "source": after[0] if after else "",
        "text": "\n\n".join(tidy(block.text_content()) for block in article.find_class("articleParagraph")),
    }


XML = ArticleReader((".xml",), _xml_rows, lambda file: b"<ppsarticle" in read_bytes(file.path))
PAGE = ArticleReader(PAGES, _page_rows, lambda file: bool(_articles_in(file)))
