"""The report: one HTML file that needs nothing else."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from platform import python_version

from jinja2 import Environment, FileSystemLoader

from storyjudge.formats.files import write_text
from storyjudge.model.results import Chart, Result, Row, Table, cell_text
from storyjudge.reports.charts import natural_size, render
from storyjudge.reports.listings import runs_table
from storyjudge.store.collections import Collection
from storyjudge.store.database import now
from storyjudge_engine.errors import Cancelled, StoryjudgeError
from storyjudge_engine.progress import Progress
from storyjudge_resources import FOLDER

_PACKAGES = ("storyjudge", "numpy", "scipy", "scikit-learn", "krippendorff", "matplotlib")


def write_report(
    path: Path,
    name: str,
    articles: int,
    planned: Sequence[Callable[[], Result]],
    runs: Sequence[Collection],
    listings: Sequence[Table],
    progress: Progress,
) -> None:
    """An analysis that cannot be made is left out, with the reason."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise StoryjudgeError(f"A report's name must end in .html, and {path.name} does not.")
    results, left_out = [], []
    for done, analysis in enumerate(planned):
        progress("Writing the report", done, len(planned))
        try:
            results.append(analysis().shortened())
        except Cancelled:
            raise
        except StoryjudgeError as error:
            left_out.append(str(error))

    def image(chart: Chart) -> str:
        progress("Drawing charts")
        return f"data:image/svg+xml;base64,{b64encode(render(chart, 'svg', natural_size(chart))).decode()}"

    versions = [Row(["Python", python_version()]), *(Row([name, version(name)]) for name in _PACKAGES)]
    method = [runs_table(runs), _settings(runs), *listings]
    environment = Environment(loader=FileSystemLoader(FOLDER / "templates"), autoescape=True, trim_blocks=True)
    page = environment.get_template("report.html").render(
        name=name,
        written=now(),
        articles=articles,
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
