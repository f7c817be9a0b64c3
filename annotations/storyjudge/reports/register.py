"""The register's inbox and an event's history, as tables."""

from collections.abc import Sequence
from datetime import datetime

from storyjudge.model.fields import is_blank
from storyjudge.model.results import Cell, Row, Table
from storyjudge.model.wording import counted
from storyjudge.register.event import Event
from storyjudge.register.inbox import InboxEntry
from storyjudge.register.state import State, decision_of
from storyjudge.register.wording import step_in_words, step_number, values_in_words
from storyjudge.store.articles import ArticleStore


def inbox_table(state: State, entries: Sequence[InboxEntry], articles: ArticleStore) -> Table:
    headlines = articles.headlines([entry.event.article_ids[0] for entry in entries if entry.event.article_ids])
    rows = []
    for entry in entries:
        first = next(iter(entry.event.article_ids), "")
        title = headlines.get(first) or state.kind.in_words(entry.event.fields)
        rows.append(Row([entry.id, entry.reason, title, len(entry.event.article_ids), entry.says]))
    return Table("inbox", "Inbox", ["Id", "Reason", "Event", "Articles", "Note"], rows)


def history_table(state: State, event: Event | None) -> Table:
    """Oldest first. Of the whole register, it has only people's steps."""
    lines: list[tuple[int, list[Cell]]] = []
    for step in event.steps if event else state.steps.values():
        what = step_in_words(state, step) + (" (undone)" if step.id in state.undone else "")
        lines.append((step.created, [step_number(step), decision_of(step).event, step.judge, what, step.note]))
    for one in (event, *event.merged) if event else ():
        latest = one.proposals[-1]
        for number, (created, articles, values) in enumerate(latest.changes):
            shown = {name: value for name, value in values.items() if number or not is_blank(value)}
            verb = "Read again" if number or latest.by_hand else "Found"
            what = f"{verb} in {counted(articles, 'article')}: {values_in_words(state.kind, shown)}"
            lines.append((created, ["", one.id, "The detector", what.removesuffix(": "), ""]))
    rows = [Row([_when(created), *cells]) for created, cells in sorted(lines, key=lambda line: line[0])]
    return Table("history", "History", ["When", "Step", "Event", "Who", "What", "Why"], rows)


def _when(created: int) -> str:
    return f"{datetime.fromtimestamp(created / 1e6):%Y-%m-%d %H:%M}"
