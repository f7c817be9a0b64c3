"""Exports of Factiva, as XML, RTF or a saved page."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from storyjudge.formats.columns import Row
from storyjudge.formats.news.lines import COPYRIGHT, WORD_PROCESSED, lines_of
from storyjudge.formats.news.markup import PAGES, paragraphs, parse_page
from storyjudge.formats.opening import parse_xml, read_bytes
from storyjudge.formats.readers import ArticleReader, InputFile, Rows
from storyjudge.model.dates import day_in
from storyjudge.model.problems import bad_line
from storyjudge.model.wording import tidy
from storyjudge_engine.language.identify import language_code

_CODES = "SE|CLM|HD|BY|CR|WC|PD|ET|SN|SC|ED|PG|VOL|NGC|GC|LA|CY|CX|LP|TD|CT|RF|ART|CO|IN|NS|RE|IPC|IPD|PUB|AN"
_CODED = re.compile(rf"({_CODES})(?: (.*))?")
_LAST_LINE = re.compile(r"(?:AN )?(?:Do[ck]ument\w?|Документ|文件|文書) (\w{6,12}\d{8}\w{5,9})")
_WORD_COUNT = re.compile(r"[\d,. ]+ ?(words?|mots|Wörter|palabras|parole|palavras|woorden|слов\w?|字|語)")
_BYLINE = re.compile(r"(By|BY|Par|Von|Por|Di|Door) ")


def _xml_rows(file: InputFile) -> Rows:
    root = parse_xml(read_bytes(file.path), file.path.name)
    for number, article in enumerate(root.iterfind(".//{*}ppsarticle/{*}article"), 1):
        # A part with one paragraph may hold its words directly.
        texts = (
            _words(article, f"{part}/{{*}}paragraph", "\n\n") or _words(article, part, "\n\n")
            for part in ("leadParagraph", "tailParagraphs")
        )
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
            tidy(cell.text_content()): "\n\n".join(paragraphs(cell.getnext()))
            for cell in article.find_class("index")
            if cell.getnext() is not None
        }
        row = _from_codes(codes) if codes else _from_layout(article)
        yield f"article {number}", row | {"id": row["id"].rpartition(" ")[2], "lang": lang}


def _from_codes(found: dict[str, str]) -> Row:
    """The display with indexing, where each field has its code beside it."""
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


def _text_documents(lines: Sequence[str]) -> Iterator[Sequence[str]]:
    start = 0
    for at, line in enumerate(lines):
        if _LAST_LINE.fullmatch(line):
            yield lines[start : at + 1]
            start = at + 1
    if any(map(_WORD_COUNT.fullmatch, lines[start:])):
        yield lines[start:]


def _codes_in(document: Sequence[str]) -> dict[str, str]:
    """A code is on a line of its own, or starts one. So may a sentence in capitals, which stays in the text."""
    found: dict[str, list[str]] = {}
    code, stand_alone = "", "HD" in document
    for line in document:
        match = _CODED.fullmatch(line)
        if match and match[2] and code in ("LP", "TD") and match[1] in ("BY", "IN", "RE", "CO", "AN", "LA", "ART"):
            match = match if " : " in line or _LAST_LINE.fullmatch(line) else None
        if match and match[1] not in found and not (stand_alone and match[2] and match[1] != "AN"):
            code, line = match[1], match[2] or ""
        found.setdefault(code, []).append(line)
    return {code: "\n\n".join(filter(None, lines)) for code, lines in found.items()}


def _language_in(line: str) -> str | None:
    return language_code(line) if line.istitle() and " " not in line and len(line) > 3 else None


def _from_lines(document: Sequence[str]) -> Row:
    """The plain display: section, headline, author, length, date, time, source, language, copyright, and the text."""
    counts = (at for at, line in enumerate(document[:-1]) if _WORD_COUNT.fullmatch(line))
    length = next(counts, None)
    if length is None:
        raise ValueError("it has no line with its number of words, so its headline cannot be told from its text")
    heading = document[max(0, length - 4) : length]
    # Only its type marks the headline out, and that is lost. It is as a rule longer than a section or a name.
    title = max([line for line in heading if not _BYLINE.match(line)] or heading, key=len, default="")
    written, *rest = document[length + 1 :]
    rest = rest[1:-1] if rest and re.match(r"\d\d?:\d\d", rest[0]) else rest[:-1]
    about = list(enumerate(rest[:10]))
    languages = [(at, code) for at, line in about[1:] if (code := _language_in(line))]
    notices = [at for at, line in about if COPYRIGHT.match(line) or "rights reserved" in line.lower()]
    last = notices[0] if notices else languages[0][0] + 1 if languages else 1
    return {
        "title": title,
        "text": "\n\n".join(rest[last + 1 :]),
        "published": day_in(written) or written,
        "source": rest[0] if rest else "",
        "lang": languages[0][1] if languages else "",
        "section and author": "; ".join(line for line in heading if line != title),
        "about": "; ".join(rest[1 : last + 1]),
    }


def _text_rows(file: InputFile) -> Rows:
    for number, document in enumerate(_text_documents(lines_of(file)), 1):
        codes = _codes_in(document)
        try:
            if not _LAST_LINE.fullmatch(document[-1]):
                raise ValueError("it is cut short")
            is_coded = "HD" in codes and "PD" in codes
            row = _from_codes(codes) | {"lang": codes.get("LA", "")} if is_coded else _from_lines(document)
        except ValueError as error:
            file.refuse(bad_line(file.path, f"article {number}", error))
        else:
            yield f"article {number}", row | {"id": document[-1].rpartition(" ")[2]}


TEXT = ArticleReader((".txt", *WORD_PROCESSED), _text_rows, lambda file: any(map(_LAST_LINE.fullmatch, lines_of(file))))
XML = ArticleReader((".xml",), _xml_rows, lambda file: b"<ppsarticle" in read_bytes(file.path))
PAGE = ArticleReader(PAGES, _page_rows, lambda file: bool(_articles_in(file)))
