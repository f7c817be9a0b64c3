"""What a gold's data card says."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

from storyjudge.kinds.base import Kind
from storyjudge.model.coverage import Coverage
from storyjudge.model.fields import is_blank
from storyjudge.model.provenance import Provenance
from storyjudge.model.results import Cell, Row, Table
from storyjudge.model.wording import counted
from storyjudge.store.articles import ArticleStore
from storyjudge.store.collections import Collection
from storyjudge_engine.records import Candidate
from storyjudge_engine.text.dates import to_datetime

_MOST_ROWS, _MOST_JUDGES = 40, 12
_SIZES = {"1": 1, "2": 2, "3 to 5": 5, "6 to 10": 10, "11 to 50": 50, "More than 50": float("inf")}  # Upper ends.
_WAYS = {
    "verdict": "Judges answered questions about one item at a time.",
    "form": "Judges filled in a form for each item.",
    "marking": "Judges marked words in each article.",
    "register": "Editors checked what a detector proposed, each seeing the decisions of the others.",
    "grouping": "Each judge sorted the articles into stories.",
}
_RULES = {
    "majority": "Where they differed, the answer with the most votes was taken.",
    "unanimous": "An answer was taken only if all its judges gave it.",
    "dawid-skene": "Their votes were weighted by each judge's estimated reliability (Dawid and Skene 1979).",
}


@dataclass(frozen=True)
class Counts:
    """How often each of some things occurs, as a table with shares."""

    title: str
    columns: tuple[str, str]
    counts: Sequence[tuple[str, int]]
    total: int
    most: int = _MOST_ROWS

    @property
    def rows(self) -> Sequence[tuple[str, int]]:
        return self.counts[: self.most]

    @property
    def note(self) -> str:
        rest = self.counts[self.most :]
        return f"And {len(rest):,} more, with {sum(count for _, count in rest):,} in all." if rest else ""

    def share(self, count: int) -> str:
        return "<1%" if 0 < count < self.total / 100 else f"{count / self.total:.0%}"


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    points: Sequence[str] = ()
    tables: Sequence[Table] = ()
    counts: Sequence[Counts] = ()

    def __bool__(self) -> bool:
        return bool(self.text or self.points or self.tables or self.counts)


@dataclass(frozen=True)
class Card:
    """All of it is plain text but the guidelines, which are Markdown."""

    title: str
    lead: str
    sections: Sequence[Section]
    guidelines: str


def data_card(
    gold: Collection, answers: Sequence[Candidate], coverage: Coverage, store: ArticleStore, *, is_demo: bool = False
) -> Card:
    made = gold.provenance
    articles = list({*coverage.articles, *(article for answer in answers for article in answer.article_ids)})
    lead = f"A gold set of {gold.kind.count(gold.size)}"
    if articles:
        lead += f" from {counted(len(articles), 'article')}"
    lead += f", frozen on {gold.created[:10]}."
    if is_demo:
        lead += " It comes from the demo, whose news is fictional and whose ready-made answers are model-labelled."
    elif counted_models := set(made.models) & set(made.judges):
        lead += " It is model-labelled." if counted_models == set(made.judges) else " It is partly model-labelled."
    sections = [
        _contents(gold, answers, _about_articles(store, articles)),
        _method(gold, answers),
        _judges(made),
        _agreement(made),
        Section("What it does not know", points=_unknowns(gold, answers, coverage)),
        Section("Limits", points=_limits(made)),
    ]
    return Card(f"{gold.name}, version {gold.version}", lead, list(filter(None, sections)), made.guidelines.strip())


def _table(columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> list[Table]:
    found = list(map(Row, rows))
    return [Table("", "", columns, found)] if found else []


def _about_articles(store: ArticleStore, articles: Sequence[str]) -> str:
    origins = list(store.origins(articles))
    sources = {source for source, _, _ in origins if source}
    times = [time for _, _, time in origins if time is not None]
    said = [f"come from {counted(len(sources), 'source')}"] if sources else []
    if times:
        first, last = to_datetime(min(times)).date(), to_datetime(max(times)).date()
        said.append(f"are dated {first}" if first == last else f"are dated {first} to {last}")
    return f"The articles {' and '.join(said)}." if said else ""


def _contents(gold: Collection, answers: Sequence[Candidate], about_articles: str) -> Section:
    kind = gold.kind
    text = kind.description
    if kind.scheme:
        text += f" The scheme is {kind.name}, version {gold.provenance.scheme_version}."
    counts = _sizes(kind, answers) if kind.has_members else _filled_fields(kind, answers) + _label_counts(kind, answers)
    return Section("What it holds", f"{text} {about_articles}".strip(), counts=counts if answers else ())


def _filled_fields(kind: Kind, answers: Sequence[Candidate]) -> list[Counts]:
    filled = Counter(
        one.label for answer in answers for one in kind.editable_fields if not is_blank(answer.fields.get(one.name))
    )
    return [Counts("Fields", ("Field", "Filled in"), filled.most_common(), len(answers))] if len(filled) > 1 else []


def _sizes(kind: Kind, answers: Sequence[Candidate]) -> list[Counts]:
    sizes = Counter(next(name for name, most in _SIZES.items() if len(one.article_ids) <= most) for one in answers)
    counts = [(name, sizes[name]) for name in _SIZES if sizes[name]]
    return [Counts(f"Sizes of the {kind.plural}", ("Articles", kind.plural.capitalize()), counts, len(answers))]


def _label_counts(kind: Kind, answers: Sequence[Candidate]) -> list[Counts]:
    found = []
    for one in kind.editable_fields:
        values = [answer.fields[one.name] for answer in answers if one.name in answer.fields]
        if values and (one.options or kind.usual_values(one) or kind.is_label):
            labels = Counter(label for value in values for label in (value or [] if one.is_list else [one.show(value)]))
            rows = [(label or "(empty)", count) for label, count in labels.most_common()]
            if all(label.isdecimal() for label, _ in rows):  # A scale reads best in its own order.
                rows.sort(key=lambda row: int(row[0]))
            if len(values) < len(answers):
                rows.append(("(not labelled)", len(answers) - len(values)))
            if rows:
                found.append(Counts("Labels" if kind.is_label else one.label, ("Label", "Items"), rows, len(answers)))
    return found


def _method(gold: Collection, answers: Sequence[Candidate]) -> Section:
    made, said, counts = gold.provenance, [], []
    if made.task:
        said += [f"It was built from the task “{made.task}”.", _WAYS.get(made.way, "")]
        if made.runs:
            runs = ", ".join(f"“{run}”" for run in made.runs)
            said.append(f"The items came from the output of {counted(len(made.runs), 'run')}: {runs}.")
        if len(made.judges) > 1 and made.way != "register":
            least = made.rule.removeprefix("at-least-")
            said.append(_RULES.get(made.rule, f"An answer needed the votes of at least {least} of them."))
        if made.adjudicators:
            said.append("An adjudicator's ruling came before any vote.")
        if decided := Counter(_decided(answer) for answer in answers):
            counts.append(Counts("How each answer was decided", ("By", "Answers"), decided.most_common(), len(answers)))
    else:
        said.append(f"It was imported from the file “{made.file}”." if made.file else "It was added by a program.")
    if made.corrects:
        said.append(f"This version makes {counted(made.corrections or 0, 'correction')} to {made.corrects}.")
    questions = _table(["Questions, with their possible answers"], ([text] for text in made.questions))
    return Section("How it was made", " ".join(filter(None, said)), tables=questions, counts=counts)


def _decided(answer: Candidate) -> str:
    how = str(answer.details.get("decided", "imported"))
    if chances := re.findall(r"Dawid-Skene (\d\.\d+)", how):  # Each would otherwise get a row of its own.
        return f"weighted votes, {'at least' if min(map(float, chances)) >= 0.9 else 'under'} 90% sure"
    return re.sub(r"\d+ of \d+", r"\g<0> votes", how) if "said" not in how else how


def _judges(made: Provenance) -> Section:
    if not made.judges and not made.adjudicators:
        return Section("Who judged")
    total, said = sum(made.judges.values()), []
    if made.judges:
        said.append(f"{counted(len(made.judges), 'judge')} gave {counted(total, 'answer')}.")
    if len(made.judges) > _MOST_JUDGES:
        said.append(f"The median judge gave {median(made.judges.values()):,.0f}.")
    if included := [name for name in made.models if name in made.judges]:
        said.append(f"Models whose answers count in this gold: {', '.join(included)}.")
    if left_out := [name for name in made.models if name not in made.judges]:
        said.append(f"Models whose answers were left out: {', '.join(left_out)}.")
    said += [f"{name} made {counted(count, 'ruling')} as adjudicator." for name, count in made.adjudicators.items()]
    judges = [
        (f"{name} (model)" if name in made.models else name, count)
        for name, count in Counter(made.judges).most_common()
    ]
    counts = [Counts("", ("Judge", "Answers"), judges, total, _MOST_JUDGES)] if judges else []
    return Section("Who judged", " ".join(said), counts=counts)


def _agreement(made: Provenance) -> Section:
    title = "How far the judges agreed"
    if not made.task:
        return Section(title)
    known = {name: value for name, value in made.agreement.items() if not value.startswith("undefined")}
    if not known:
        return Section(title, "Agreement could not be measured: that needs items which two judges both answered.")
    text = "These figures are from before adjudication."
    if any("alpha" in name.lower() for name in known):
        text += (
            " Alpha is 1 for perfect agreement and 0 for chance. By Krippendorff's thresholds, 0.8 can be relied on,"
            " and 0.667 allows tentative conclusions."
        )
    return Section(title, text, tables=_table(["Measure", "Value [95% interval]"], known.items()))


def _unknowns(gold: Collection, answers: Sequence[Candidate], coverage: Coverage) -> list[str]:
    made, said = gold.provenance, []
    if not made.task:
        said.append("Who labelled it, under which guidelines and with what agreement is not recorded.")
    if gold.kind.can_be_unlabelled and answers:
        labelled = {name for answer in answers for name in answer.fields}
        if missing := [one.label for one in gold.kind.editable_fields if one.name not in labelled]:
            said.append(f"These fields were never labelled: {', '.join(missing)}.")
    if made.undecided:
        said.append(f"The votes did not settle {counted(made.undecided, 'item')}, in whole or in part.")
    if coverage.apart is not None:
        said.append(
            "Not all its stories were compared with each other. Links that nobody was asked about are not scored."
        )
    if coverage.judged is not None:
        said.append("Judges saw only what the runs proposed, so recall against this gold is an upper bound.")
    if made.unknown_articles:
        said.append(f"It names {counted(made.unknown_articles, 'article')} that the project did not have.")
    return said


def _limits(made: Provenance) -> list[str]:
    said = list(made.basis)
    if made.proposals:
        said.append(
            "Judges started from the proposals of the runs. That flatters their agreement, and the scores of those "
            "runs against this gold."
        )
    if set(made.models) & set(made.judges):
        said.append("A system may score well against a model's answers by sharing its mistakes.")
    said.append("A score against it may not carry over to other sources, periods or languages.")
    return said
