"""A lead's tables of a task's items."""

from storyjudge.kinds.ways.ballots import Ballots
from storyjudge.model.answers import NO_ANSWER
from storyjudge.model.items import Item
from storyjudge.model.judgments import Judgment
from storyjudge.model.results import Row, Table
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store
from storyjudge.store.judgments import JudgmentStore

_MOST_JUDGES = 8  # With more, their answers share one column.


def items_table(store: Store, ballots: Ballots) -> Table:
    """Every item, with each judge's answer and note."""
    task, articles = ballots.task, ArticleStore(store)
    judges = JudgmentStore(store).judges(task)
    docket = ballots.disputes(articles.get)
    disputed = {
        key
        for dispute in docket.open()
        for key in ([dispute.item.id] if dispute.item.id in ballots.items else dispute.item.article_ids)
    }
    others = {
        (row.item, row.judge): row for row in ballots.standing if not row.adjudicated and row.status != "withdrawn"
    }
    headlines = {
        one.id: one.headline for one in articles.get([item.id for item in ballots.items.values() if not item.heading])
    }
    rows = []
    for item in ballots.items.values():
        said, ruling = ballots.said(item.id, articles.in_words), ballots.rulings.get(item.id)
        cells = {}
        for judge in judges if len(judges) <= _MOST_JUDGES else said:
            row = others.get((item.id, judge))
            words = said.get(judge) or (_in_words(ballots, row, articles) if row else "")
            cells[judge] = f"{words} – {row.note}" if row and row.note else words
        answers = (
            list(cells.values())
            if len(judges) <= _MOST_JUDGES
            else ["; ".join(f"{who}: {what}" for who, what in cells.items())]
        )
        ruled = f"{_in_words(ballots, ruling, articles)} ({ruling.judge})" if ruling else ""
        state = _state(item, len(said), item.id in disputed, bool(ruling))
        rows.append(
            Row([item.id, headlines.get(item.id, item.title), state, *answers, ruled, ruling.note if ruling else ""])
        )
    named = [f"Answer: {judge}" for judge in judges] if len(judges) <= _MOST_JUDGES else ["Answers"]
    return Table("items", f"Items of {task.name}", ["Item", "Title", "State", *named, "Ruling", "Reason"], rows)


def _in_words(ballots: Ballots, row: Judgment, articles: ArticleStore) -> str:
    if row.status != "answered":
        return row.status.capitalize()
    return ballots.task.in_words(ballots.items[row.item], row.answer, articles.in_words)


def _state(item: Item, answers: int, is_disputed: bool, is_ruled: bool) -> str:
    if item.expected:
        return "training" if item.is_training else "check"
    if is_ruled or is_disputed:
        return "ruled" if is_ruled else "disputed"
    return {0: "unanswered", 1: "one answer"}.get(answers, "agreed")


def missed_checks_table(store: Store, ballots: Ballots) -> Table:
    """The check items and training items that each judge got wrong."""
    task, articles, rows = ballots.task, ArticleStore(store), []
    for row in sorted(ballots.standing, key=lambda row: (row.judge, row.item)):
        if row.item in ballots.checks and row.status == "answered":
            item = ballots.items[row.item]
            if not task.passes_check(item, row.answer):
                known, given = (
                    task.in_words(item, one, articles.in_words) for one in (item.expected or NO_ANSWER, row.answer)
                )
                rows.append(
                    Row([row.judge, item.id, item.title, _state(item, 0, False, False), known, given, row.note])
                )
    return Table("missed", f"Missed in {task.name}", ["Judge", "Item", "Title", "Sort", "Known", "Given", "Note"], rows)
