"""Plain text from HTML."""

import html
import re
import warnings
from typing import Any

from storyjudge.formats.opening import read_bytes
from storyjudge.formats.readers import InputFile
from storyjudge.model.problems import bad_line
from storyjudge.model.wording import tidy

_BLOCKS = ("p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "figure")
_BREAK = "\u2029"
PAGES = (".html", ".htm")


def page_markup(file: InputFile) -> str:
    """A page says its own encoding."""
    with warnings.catch_warnings(action="ignore"):  # About proxies, for downloads that we never ask of it.
        from trafilatura.utils import decode_file

    return re.sub(r"^\s*<\?xml[^>]*>", "", file.text if file.encoding else decode_file(read_bytes(file.path)))


def parse_page(file: InputFile) -> Any:
    import lxml.html

    try:
        return lxml.html.document_fromstring(page_markup(file))
    except lxml.etree.ParserError:
        raise bad_line(file.path, "", "it is empty") from None


def paragraphs(element: Any) -> list[str]:
    """It marks the element's blocks, so use it on each element only once."""
    for hidden in list(element.iter("script", "style")):
        hidden.drop_tree()
    for block in element.iter(*_BLOCKS):
        block.text, block.tail = _BREAK + (block.text or ""), _BREAK + (block.tail or "")
    return list(filter(None, map(tidy, element.text_content().split(_BREAK))))


def plain_text(markup: str) -> str:
    if "<" not in markup:
        return html.unescape(markup).strip()
    import lxml.html

    # lxml refuses to hold control characters.
    return "\n\n".join(
        paragraphs(lxml.html.fragment_fromstring(re.sub(r"[\x00-\x08\x0b-\x1f]", " ", markup), create_parent="div"))
    )
