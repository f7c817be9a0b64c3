"""A gold's data card."""

from collections import Counter
from collections.abc import Iterable, Sequence

from storyjudge.kinds import LABELS
from storyjudge.model.results import Cell, Row, Table, cell_text
from storyjudge.reports.text import markdown_text, to_markdown
from storyjudge.store.collections import Collection, Coverage
from storyjudge_engine.records import Candidate

_MOST_ROWS = 40


def _section(title: str, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> list[str]:
    found = list(map(Row, rows))
    more = f"\nAnd {len(found) - _MOST_ROWS:,} more.\n" if len(found) > _MOST_ROWS else ""
    return [f"## {title}\n\n{to_markdown(Table('', title, columns, found[:_MOST_ROWS]))}{more}"] * bool(found)


def data_card(gold: Collection, answers: Sequence[Candidate], coverage: Coverage) -> str:
    made = gold.provenance
    facts: dict[str, Cell] = {
        "Frozen": gold.created,
        "Made by": gold.origin,
        gold.kind.plural.capitalize(): gold.size,
        "Articles": len({*coverage.articles, *(article for answer in answers for article in answer.article_ids)}),
        "Task": made.get("task"),
        "Way of judging": made.get("way"),
        "Rule": made.get("rule"),
        "Runs pooled": ", ".join(made.get("runs", [])) or None,
        "Items left open": made.get("undecided"),
        "Corrections": made.get("corrections"),
    } | {f"Question {number}": text for number, text in enumerate(made.get("questions", []), 1)}
    # Dawid-Skene's probabilities would give nearly every answer a row of its own.
    decided = Counter(
        str(answer.details.get("decided", "imported")).partition(" 0.")[0].removesuffix(" 1.00") for answer in answers
    )
    parts = [
        f"# {markdown_text(gold.name)}, version {gold.version}\n",
        *_section(
            "Summary",
            ["Fact", "Value"],
            ((name, cell_text(value)) for name, value in facts.items() if value is not None),
        ),
        *["Judges saw only what the pooled runs proposed, so recall against this gold is an upper bound.\n"]
        * (coverage.judged is not None),
        *_section(
            "Labels",
            ["Label", "Items"],
            Counter(a.fields["label"] for a in answers if gold.kind is LABELS).most_common(),
        ),
        *_section("How the answers came about", ["Decided", "Answers"], decided.most_common()),
        *_section("Judges", ["Judge", "Answers"], Counter(made.get("judges")).most_common()),
        *_section("Adjudicators", ["Adjudicator", "Rulings"], Counter(made.get("adjudicators")).most_common()),
        *_section(
            "Agreement before adjudication", ["Measure", "Value [95% interval]"], made.get("agreement", {}).items()
        ),
    ]
    if made.get("guidelines"):
        parts.append(f"## Guidelines\n\n{made['guidelines'].strip()}\n")
    return "\n".join(parts)
