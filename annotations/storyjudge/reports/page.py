"""The report: one HTML file that needs nothing else."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from pathlib import Path
from platform import python_version

from storyjudge.formats.files import write_text
from storyjudge.model.results import Chart, Result, Row, Table, cell_text
from storyjudge.reports.briefing.period import day_in_words
from storyjudge.reports.findings import findings_of
from storyjudge.reports.listings import runs_table
from storyjudge.reports.templates import check_html_name, fill
from storyjudge.store.articles import ArticleStore
from storyjudge.store.collections import Collection, CollectionStore
from storyjudge.store.database import Store, now
from storyjudge_engine.errors import Cancelled, StoryjudgeError
from storyjudge_engine.progress import Progress

_PACKAGES = ("storyjudge", "numpy", "scipy", "scikit-learn", "krippendorff", "matplotlib")


def write_report(
    path: Path,
    store: Store,
    planned: Sequence[Callable[[], Result]],
    runs: Sequence[Collection],
    listings: Sequence[Table],
    progress: Progress,
) -> None:
    """An analysis that cannot be made is left out, with the reason."""
    check_html_name(path, "report")
    results, left_out = [], []
    for done, analysis in enumerate(planned):
        progress("Writing the report", done, len(planned))
        try:
            results.append(analysis().shortened())
        except Cancelled:
            raise
        except StoryjudgeError as error:
            left_out.append(str(error))

    # Each poll of the feeds extends a run by another, and the last has all that the others found.
    extended = {run.provenance.settings.get("extends") for run in runs}
    articles, findings = ArticleStore(store), []
    for done, run in enumerate(latest := [run for run in runs if run.name not in extended]):
        progress("Reading the runs", done, len(latest))
        findings.append(findings_of(articles, run, CollectionStore(store, "run").candidates(run.name), progress))

    def image(chart: Chart) -> str:
        from storyjudge.reports.charts import natural_size, render

        progress("Drawing charts")
        return f"data:image/svg+xml;base64,{b64encode(render(chart, 'svg', natural_size(chart))).decode()}"

    versions = [Row(["Python", python_version()]), *(Row([name, version(name)]) for name in _PACKAGES)]
    method = [runs_table(runs), _settings(runs), *listings]
    page = fill(
        "report.html",
        name=store.path.stem,
        written=now(),
        articles=articles.count(),
        findings=findings,
        day=partial(day_in_words, short=True),
        results=results,
        left_out=list(dict.fromkeys(left_out)),
        method=[
            table for table in (*method, Table("versions", "Versions", ["Software", "Version"], versions)) if table.rows
        ],
        image=image,
        cell_text=cell_text,
        is_numeric=Table.is_numeric,
    )
    write_text(path, page)


def _settings(runs: Sequence[Collection]) -> Table:
    rows = []
    for run in runs:
        if (made := run.provenance).detector:
            chosen = ", ".join(f"{name}={value}" for name, value in asdict(made.selection).items() if value) or "all"
            settings = ", ".join(f"{name}={value}" for name, value in made.settings.items() if value != "")
            detector = f"{made.detector} v{made.detector_version}, Storyjudge {made.storyjudge}"
            rows.append(Row([run.name, detector, f"{made.articles:,} ({chosen})", settings]))
    return Table("settings", "Settings in full", ["Run", "Detector", "Articles", "Settings"], rows)
