"""The README and the docs as HTML, with their headings for links and for search."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

from storyjudge_resources import MANUAL

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


@dataclass
class Section:
    heading: str
    anchor: str
    text: str = ""


@dataclass(frozen=True)
class Page:
    path: Path
    html: str
    sections: list[Section]

    @property
    def title(self) -> str:
        return self.sections[0].heading

    @property
    def is_subpage(self) -> bool:
        """Whether its folder has a page of its own that introduces it."""
        return self.path.name != "README.md" and self.path.with_name("README.md").exists()


def _anchor(heading: str) -> str:
    """As GitHub makes them, so that one link serves both."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def read_page(path: Path) -> Page:
    tokens = _MARKDOWN.parse(path.read_text(encoding="utf-8"))
    sections: list[Section] = []
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = "".join(part.content for part in tokens[at + 1].children or ())
            sections.append(Section(heading, _anchor(heading)))
            token.attrSet("id", sections[-1].anchor)
        elif token.content and sections:
            # Only what a reader sees is searched, and not where a link leads.
            parts = (part for part in token.children or [token] if part.type != "image")
            sections[-1].text += "".join(" " if part.type == "softbreak" else part.content for part in parts) + "\n"
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return Page(path, html.replace("\n</code></pre>", "</code></pre>"), sections)  # Qt would show an empty line.


def read_manual() -> list[Page]:
    """The README, then the pages in the order of its table of contents, then any others."""
    readme = MANUAL / "README.md"
    contents = readme.read_text(encoding="utf-8").partition("## Manual")[2]
    paths = [readme]
    for link in re.findall(r"\]\((docs/[^)#]+\.md)", contents):
        paths.append(MANUAL / link)
        if paths[-1].name == "README.md":
            paths += sorted(paths[-1].parent.glob("*.md"))
    paths += sorted((MANUAL / "docs").rglob("*.md"))
    return list(map(read_page, dict.fromkeys(paths)))


def search(pages: Iterable[Page], words: list[str]) -> list[tuple[Page, Section]]:
    """The sections that have all the words. Those with them in a heading come first, then those that use them most."""
    wanted = [word.lower() for word in words]

    def rank(found: tuple[Page, Section]) -> tuple[int, int]:
        heading, text = found[1].heading.lower(), found[1].text.lower()
        return sum(word in heading for word in wanted), sum(map(text.count, wanted))

    sections = ((page, section) for page in pages for section in page.sections)
    matching = (found for found in sections if all(word in found[1].text.lower() for word in wanted))
    return sorted(matching, key=rank, reverse=True)
