"""Tables of what a project holds."""

from collections.abc import Sequence

from storyjudge.kinds.ways.ballots import Ballots
from storyjudge.kinds.ways.disputes import differences_in_words
from storyjudge.model.results import Row, Table
from storyjudge.runs.describing import settings_text
from storyjudge.store.articles import ArticleStore
from storyjudge.store.collections import Collection


def _when(created: str) -> str:
    return created[:16].replace("T", " ")


def runs_table(runs: Sequence[Collection]) -> Table:
    rows = [
        Row([run.name, run.kind.count(run.size), run.provenance.origin, settings_text(run), _when(run.created)])
        for run in runs
    ]
    return Table("runs", "Runs", ["Run", "Contents", "Made by", "Settings", "Made (UTC)"], rows)


def golds_table(golds: Sequence[Collection]) -> Table:
    rows = [
        Row([gold.reference, gold.kind.count(gold.size), gold.provenance.origin, _when(gold.created)]) for gold in golds
    ]
    return Table("golds", "Gold", ["Gold", "Contents", "Made by", "Frozen (UTC)"], rows)


def disputes_table(ballots: Ballots, articles: ArticleStore) -> Table:
    rows, docket = [], ballots.disputes(articles.get)
    for dispute in docket:
        ruling = ballots.rulings.get(dispute.item.id)
        said = "; ".join(differences_in_words(ballots.task, dispute.item, dispute.answers, articles.get))
        rows.append(Row([dispute.item.id, dispute.item.title, ruling.judge if ruling else None, said]))
    return Table("disputes", "Disputes", ["Item", "Title", "Settled by", "Differences"], rows)


def cases_table(table: Table, articles: ArticleStore) -> Table:
    """The items behind each row of a table."""
    rows = [
        Row([row.cells[0], case.heading(articles.get), case.detail, " | ".join(map(" ".join, case.articles.values()))])
        for row in table.rows
        for case in (row.behind() if row.behind else [])
    ]
    return Table("cases", table.title, [table.columns[0], "Title", "Detail", "Articles"], rows)
