"""Tables of all that was ever said in a task, and of the conflicts between copies."""

from datetime import UTC, datetime, timedelta

from storyjudge.judging.answers import form_fields
from storyjudge.judging.ballots import Ballots
from storyjudge.judging.model import MEMBERS, MISSED, SPANS, Item, Judgment, Task
from storyjudge.model.results import Row, Table
from storyjudge.model.standing import by_voice, heads, standing
from storyjudge.model.wording import counted
from storyjudge.store.articles import ArticleStore

_MOST_NAMED = 3


def _headlines(articles: ArticleStore, ids: list[str]) -> str:
    named = "; ".join(f"“{article.headline}”" for article in articles.get(ids[:_MOST_NAMED]))
    return f"{named} and {len(ids) - _MOST_NAMED:,} more" if len(ids) > _MOST_NAMED else named


def in_words(task: Task, item: Item | None, row: Judgment, articles: ArticleStore) -> str:
    answer = row.answer
    if row.status != "answered":
        return row.status.capitalize()
    if "groups" in answer:
        return counted(len(answer["groups"]), "group")
    if "pair" in answer:
        return f"{'Same story' if answer['same'] else 'Different stories'}: {_headlines(articles, answer['pair'])}"
    if "do" in answer:
        return f"{answer['do'].capitalize()} {_headlines(articles, answer['articles'])}".strip()
    parts = [question.labels()[answer[question.id]] for question in task.questions]
    parts += [
        f"{field.label} {field.show(answer[field.name])}" for field in form_fields(task) if answer.get(field.name)
    ]
    if SPANS in answer:
        parts += [f"“{span['surface']}”" for span in answer[SPANS]] or ["No marks"]
    if answer.get(MISSED):
        parts.append(f"{len(answer[MISSED])} missed")
    if item and MEMBERS in answer and (out := [a for a in item.article_ids if a not in answer[MEMBERS]]):
        parts.append(f"without {_headlines(articles, out)}")
    return ", ".join(parts)


def _in_words(ballots: Ballots, row: Judgment) -> str:
    return in_words(ballots.task, ballots.items.get(row.item), row, ArticleStore(ballots.store))


def _title(ballots: Ballots, item: str) -> str:
    return ballots.items[item].title if item in ballots.items else ""


def _when(row: Judgment) -> str:
    return f"{datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=row.created):%Y-%m-%d %H:%M:%S}"


def history_table(ballots: Ballots) -> Table:
    rows = []
    for said in by_voice(ballots.history).values():
        counting, latest = standing(said), {row.id for row in heads(said)}
        state = "standing" if len(counting) == 1 else "in conflict"
        for row in said:
            counts = row.id in latest and any((row.status, row.answer) == (one.status, one.answer) for one in counting)
            what = [_in_words(ballots, row), row.note, state if counts else "superseded"]
            rows.append(Row([row.item, _title(ballots, row.item), row.judge, *what, row.origin, _when(row)]))
    columns = ["Item", "Title", "Judge", "Answer", "Note", "State", "Origin", "Time (UTC)"]
    return Table("history", f"History of {ballots.task.name}", columns, rows)


def conflicts_table(ballots: Ballots) -> Table:
    rows = [
        Row([conflict.item, _title(ballots, conflict.item), conflict.judge, number, _in_words(ballots, row), row.note])
        for conflict in ballots.conflicts
        for number, row in enumerate(conflict.choices, 1)
    ]
    columns = ["Item", "Title", "Judge", "Choice", "Answer", "Note"]
    return Table("conflicts", f"Conflicts in {ballots.task.name}", columns, rows)
