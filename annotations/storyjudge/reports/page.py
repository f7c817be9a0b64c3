"""The report: one HTML file that needs nothing else."""

from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from platform import python_version
from typing import TYPE_CHECKING

from jinja2 import Environment, FileSystemLoader

from storyjudge.formats.files import write_text
from storyjudge.model.results import Chart, Result, Row, Table, cell_text
from storyjudge.reports.charts import natural_size, render
from storyjudge.reports.listings import golds_table, runs_table, tasks_table
from storyjudge.reports.text import is_numeric
from storyjudge.store.collections import Collection
from storyjudge.store.database import now
from storyjudge_engine.errors import Cancelled, StoryjudgeError
from storyjudge_engine.progress import Progress
from storyjudge_resources import FOLDER

if TYPE_CHECKING:
    from storyjudge.project import Project

_PACKAGES = ("storyjudge", "numpy", "scipy", "scikit-learn", "krippendorff", "matplotlib")


def write_report(
    project: "Project", path: Path, runs: Sequence[str], golds: Sequence[str], tasks: Sequence[str], progress: Progress
) -> None:
    """With nothing named, it covers every run, task and latest gold."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise StoryjudgeError(f"A report's name must end in .html, and {path.name} does not.")
    chosen_runs = list(map(project.runs.get, runs)) or project.runs.all()
    chosen_golds = list(map(project.golds.get, golds)) or list(
        {gold.name: gold for gold in project.golds.all()}.values()
    )
    planned = list(
        _analyses(project, chosen_runs, chosen_golds, tasks or [task.name for task in project.tasks.all()], progress)
    )
    results, left_out = [], []
    for done, analysis in enumerate(planned):
        progress("Writing the report", done, len(planned))
        try:
            results.append(analysis())
        except Cancelled:
            raise
        except StoryjudgeError as error:
            left_out.append(str(error))

    def image(chart: Chart) -> str:
        progress("Drawing charts")
        return f"data:image/svg+xml;base64,{b64encode(render(chart, 'svg', natural_size(chart))).decode()}"

    versions = [Row(["Python", python_version()]), *(Row([name, version(name)]) for name in _PACKAGES)]
    method = [runs_table(chosen_runs), _settings(chosen_runs), golds_table(chosen_golds), tasks_table(project.tasks)]
    environment = Environment(loader=FileSystemLoader(FOLDER / "templates"), autoescape=True, trim_blocks=True)
    page = environment.get_template("report.html").render(
        name=project.path.stem,
        written=now(),
        articles=project.articles.count(),
        results=results,
        left_out=list(dict.fromkeys(left_out)),
        method=[
            table for table in (*method, Table("versions", "Versions", ["Software", "Version"], versions)) if table.rows
        ],
        image=image,
        cell_text=cell_text,
        is_numeric=is_numeric,
    )
    write_text(path, page)


def _analyses(
    project: "Project",
    runs: Sequence[Collection],
    golds: Sequence[Collection],
    tasks: Sequence[str],
    progress: Progress,
) -> Iterator[Callable[[], Result]]:
    for task in map(project.tasks.get, tasks):
        yield partial(project.agreement, task.name, progress=progress)
        if task.private.get("runs") and task.questions and task.questions[0].accepting:
            yield partial(project.pool, task.name, progress=progress)
    for gold in golds:
        fitting = [run.name for run in runs if run.kind is gold.kind]
        if len(fitting) > 1:
            yield partial(project.compare, fitting, gold.reference, progress=progress)
        for run in fitting:
            yield partial(project.evaluate, run, gold.reference, progress=progress)


def _settings(runs: Sequence[Collection]) -> Table:
    rows = []
    for run in runs:
        if "detector" in (made := run.provenance):
            chosen = ", ".join(f"{name}={value}" for name, value in made["selection"].items() if value) or "all"
            settings = ", ".join(f"{name}={value}" for name, value in made["settings"].items() if value != "")
            detector = f"{made['detector']} v{made['detector_version']}, Storyjudge {made['storyjudge']}"
            rows.append(Row([run.name, detector, f"{made['articles']:,} ({chosen})", settings]))
    return Table("settings", "Settings in full", ["Run", "Detector", "Articles", "Settings"], rows)
