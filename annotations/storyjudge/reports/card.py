"""A gold's data card."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from storyjudge.kinds.base import Kind
from storyjudge.model.coverage import Coverage
from storyjudge.model.provenance import Provenance
from storyjudge.model.results import Cell, Row, Table, cell_text
from storyjudge.reports.text import markdown_text, to_markdown
from storyjudge.store.collections import Collection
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
        "Made by": made.origin,
        gold.kind.plural.capitalize(): gold.size,
        "Articles": len({*coverage.articles, *(article for answer in answers for article in answer.article_ids)}),
        "Task": made.task,
        "Way of judging": made.way,
        "Rule": made.rule,
        "Runs pooled": ", ".join(made.runs),
        "Scheme": f"{gold.kind.name}, version {made.scheme_version}" if gold.kind.scheme else None,
        "Items left open": made.undecided,
        "Corrections": made.corrections,
    }
    facts |= {f"Question {number}": text for number, text in enumerate(made.questions, 1)}
    # Dawid-Skene's probabilities would give nearly every answer a row of its own.
    decided = Counter(
        str(answer.details.get("decided", "imported")).partition(" 0.")[0].removesuffix(" 1.00") for answer in answers
    )
    parts = [
        f"# {markdown_text(gold.name)}, version {gold.version}\n",
        *_section(
            "Summary",
            ["Fact", "Value"],
            ((name, cell_text(value)) for name, value in facts.items() if value not in (None, "")),
        ),
        *_cautions(made, coverage),
        *_label_counts(gold.kind, answers),
        *_section("How the answers came about", ["Decided", "Answers"], decided.most_common()),
        *_section("Judges", ["Judge", "Answers"], Counter(made.judges).most_common()),
        *_section(
            "Models",
            ["Model", "Its answers"],
            ((name, "count in this gold" if name in made.judges else "were left out") for name in made.models),
        ),
        *_section("Adjudicators", ["Adjudicator", "Rulings"], Counter(made.adjudicators).most_common()),
        *_section("Agreement before adjudication", ["Measure", "Value [95% interval]"], made.agreement.items()),
    ]
    if made.guidelines:
        parts.append(f"## Guidelines\n\n{made.guidelines.strip()}\n")
    return "\n".join(parts)


def _cautions(made: Provenance, coverage: Coverage) -> Iterator[str]:
    if made.basis:
        yield "## What it rests on\n\n" + "".join(f"- {markdown_text(sentence)}\n" for sentence in made.basis)
    if coverage.apart is not None:
        yield "Not all its stories were compared with each other. Links that nobody was asked about are not scored.\n"
    if coverage.judged is not None:
        yield "Judges saw only what the pooled runs proposed, so recall against this gold is an upper bound.\n"
    if made.proposals:
        yield (
            "Judges started from the proposals of the pooled runs. That flatters their agreement, and the scores of "
            "those runs against this gold.\n"
        )


def _label_counts(kind: Kind, answers: Sequence[Candidate]) -> Iterator[str]:
    for field in kind.editable_fields:
        if field.options or kind.is_label:
            values = [answer.fields[field.name] for answer in answers if field.name in answer.fields]
            labels = Counter(
                label for value in values for label in (value or [] if field.is_list else [field.show(value)])
            )
            rows = [(label or "(empty)", count) for label, count in labels.most_common()]
            if len(values) < len(answers):
                rows.append(("(not labelled)", len(answers) - len(values)))
            yield from _section("Labels" if kind.is_label else markdown_text(field.label), ["Label", "Items"], rows)
