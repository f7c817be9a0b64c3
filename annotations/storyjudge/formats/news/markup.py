"""Plain text from HTML."""

import html
import re
import warnings
from copy import deepcopy
from typing import Any

from storyjudge.formats.opening import read_bytes
from storyjudge.formats.readers import InputFile
from storyjudge.model.problems import bad_line
from storyjudge.model.wording import tidy

_BLOCKS = ("p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "figure")
_BREAK = "\u2029"
PAGES = (".html", ".htm")


def _markup(file: InputFile) -> str:
    """A page says its own encoding."""
    with warnings.catch_warnings(action="ignore"):  # About proxies, for downloads that we never ask of it.
        from trafilatura.utils import decode_file

    return re.sub(r"^\s*<\?xml[^>]*>", "", file.text if file.encoding else decode_file(read_bytes(file.path)))


def page_markup(file: InputFile) -> str:
    return file.parsed(_markup)


def parse_page(file: InputFile) -> Any:
    return file.parsed(_tree)


def _tree(file: InputFile) -> Any:
    import lxml.html

    try:
        return lxml.html.document_fromstring(page_markup(file), lxml.html.HTMLParser(huge_tree=True))
    except lxml.etree.ParserError:
        raise bad_line(file.path, "", "it is empty") from None


def _printable(text: str | None) -> str:
    """lxml refuses to be given control characters."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", text or "")


def paragraphs(element: Any) -> list[str]:
    element = deepcopy(element)  # Its blocks are about to be marked.
    for hidden in list(element.iter("script", "style")):
        hidden.drop_tree()
    for block in element.iter(*_BLOCKS):
        block.text, block.tail = _BREAK + _printable(block.text), _BREAK + _printable(block.tail)
    return list(filter(None, map(tidy, element.text_content().split(_BREAK))))


def text_in(element: Any, *classes: str, between: str = " ") -> str:
    """Of the first element inside that has the first of these classes that occurs."""
    found = [inner for name in classes for inner in element.find_class(name)]
    return between.join(paragraphs(found[0])) if found else ""


def plain_text(markup: str) -> str:
    if "<" not in markup:
        return html.unescape(markup).strip()
    import lxml.html

    return "\n\n".join(paragraphs(lxml.html.fragment_fromstring(_printable(markup), create_parent="div")))
