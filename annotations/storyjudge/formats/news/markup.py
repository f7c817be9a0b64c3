"""Plain text from HTML."""

import html
import re
from typing import Any

import lxml.html

from storyjudge.model.wording import tidy

_BLOCKS = ("p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "figure")
_BREAK = "\u2029"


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
    # lxml refuses to hold control characters.
    return "\n\n".join(
        paragraphs(lxml.html.fragment_fromstring(re.sub(r"[\x00-\x08\x0b-\x1f]", " ", markup), create_parent="div"))
    )
