"""A data card as Markdown, and as one HTML file that needs nothing else. Users' text stays text in both."""

from storyjudge.model.results import Row, Table
from storyjudge.reports.card import Card, Counts
from storyjudge.reports.text import markdown_text, to_markdown


def card_markdown(card: Card) -> str:
    parts = [f"# {markdown_text(card.title)}", markdown_text(card.lead)]
    for section in card.sections:
        parts += [f"## {section.title}", markdown_text(section.text)]
        parts.append("\n".join(f"- {markdown_text(point)}" for point in section.points))
        parts += map(to_markdown, section.tables)
        for counts in section.counts:
            parts += [counts.title and f"### {markdown_text(counts.title)}", to_markdown(_table(counts)), counts.note]
    if card.guidelines:
        parts += ["## The judges' guidelines", card.guidelines]
    return "\n\n".join(part.strip() for part in parts if part) + "\n"


def _table(counts: Counts) -> Table:
    rows = [Row([name, count, counts.share(count)]) for name, count in counts.rows]
    return Table("", counts.title, [*counts.columns, "Share"], rows)


def card_html(card: Card, *, styled: bool = True) -> str:
    """Unstyled, it is only the content, for whoever shows it to set."""
    from storyjudge.reports.templates import fill

    return fill("card.html" if styled else "card-content.html", card=card, guidelines=_guidelines_html(card.guidelines))


def _guidelines_html(text: str) -> str:
    """Guidelines may be a stranger's, so HTML, images and links stay as they were typed."""
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.disable(["image", "link", "autolink", "reference"]).parse(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(6, int(token.tag[1]) + 2)}"  # They rank below the card's own.
    return str(markdown.renderer.render(tokens, markdown.options, {}))
