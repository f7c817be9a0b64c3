"""Tables of what a project holds."""

from collections.abc import Sequence

from storyjudge.api.tasks import Tasks
from storyjudge.gold.adjudication import differences_in_words, find_disputes
from storyjudge.judging.ballots import Ballots
from storyjudge.model.results import Case, Row, Table
from storyjudge.runs.detecting import settings_text
from storyjudge.store.articles import ArticleStore
from storyjudge.store.collections import Collection
from storyjudge_engine.records import Article


def _when(created: str) -> str:
    return created[:16].replace("T", " ")


def runs_table(runs: Sequence[Collection]) -> Table:
    rows = [
        Row([run.name, run.kind.count(run.size), run.origin, settings_text(run), _when(run.created)]) for run in runs
    ]
    return Table("runs", "Runs", ["Run", "Holds", "Made by", "Settings", "Made (UTC)"], rows)


def golds_table(golds: Sequence[Collection]) -> Table:
    rows = [Row([gold.reference, gold.kind.count(gold.size), gold.origin, _when(gold.created)]) for gold in golds]
    return Table("golds", "Gold", ["Gold", "Holds", "Made by", "Frozen (UTC)"], rows)


def tasks_table(tasks: Tasks) -> Table:
    rows = [Row([t.name, t.kind.plural, t.way, tasks.size(t.name), len(tasks.judges(t.name))]) for t in tasks.all()]
    return Table("tasks", "Tasks", ["Task", "About", "Way", "Items", "Judges"], rows)


def articles_table(articles: Sequence[Article]) -> Table:
    rows = [
        Row([article.id, article.published, article.source, article.lang, article.headline]) for article in articles
    ]
    return Table("articles", "Articles", ["Id", "Published", "Source", "Language", "Headline"], rows)


def disputes_table(ballots: Ballots, articles: ArticleStore) -> Table:
    rows = []
    for dispute in find_disputes(ballots):
        ruling = ballots.rulings.get(dispute.item.id)
        said = "; ".join(differences_in_words(ballots.task, dispute.item, dispute.answers, articles))
        rows.append(Row([dispute.item.id, dispute.item.title, ruling.judge if ruling else None, said]))
    return Table("disputes", "Disputes", ["Item", "Title", "Settled by", "Differences"], rows)


def cases_table(table: Table, articles: ArticleStore) -> Table:
    """The items behind each row of a table."""
    rows = [
        Row([row.cells[0], case_title(case, articles), case.detail, " | ".join(map(" ".join, case.articles.values()))])
        for row in table.rows
        for case in (row.behind() if row.behind else [])
    ]
    return Table("cases", table.title, [table.columns[0], "Title", "Detail", "Articles"], rows)


def case_title(case: Case, articles: ArticleStore) -> str:
    """A case without a title of its own goes by its first article."""
    first = [ids[0] for ids in case.articles.values() if ids][:1]
    return case.title or next((article.headline for article in articles.get(first)), "".join(first))
