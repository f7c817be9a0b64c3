"""The process in which the window's heaviest jobs run."""

import os
import time
from contextlib import suppress
from multiprocessing import active_children

import pytest
from PySide6.QtGui import QAction

from storyjudge import Cancelled, StoryjudgeError
from storyjudge.formats.files import replacing
from storyjudge_app import preferences
from storyjudge_app.worker import WorkerProcess
from storyjudge_engine.progress import silent


@pytest.fixture
def worker(project):
    made = WorkerProcess(project.path)
    yield made
    made.stop()


def cancelling_at(stage):
    heard = []

    def progress(now, *_):
        heard.append(now)
        if stage in heard:
            raise Cancelled

    return progress


def test_a_job_that_stops_by_itself_leaves_the_process_up(worker, project):
    def patient(_, progress):
        while True:
            progress("Working")

    with pytest.raises(Cancelled):
        worker.run(patient, cancelling_at("Working"))
    run = worker.run(lambda own, progress: own.detect("stories", "new", progress=progress), silent)
    assert run == project.runs.get("new")
    assert run.kind == project.runs.get("new").kind


def test_a_silent_job_is_interrupted_and_leaves_nothing(worker, project, tmp_path):
    def deaf(own, progress):
        with replacing(tmp_path / "out.csv") as draft, own._store.writing():
            draft.touch()
            own.runs.delete("run")
            progress("Thinking")
            while True:
                time.sleep(0.01)

    worker.run(lambda *_: time.sleep(0.1), silent)
    with pytest.raises(Cancelled):
        worker.run(deaf, cancelling_at("Thinking"))
    assert (worker.is_up, len(project.runs.all()), list(tmp_path.glob(".*.part"))) == (False, 1, [])


def test_a_job_that_cannot_be_interrupted_is_killed(worker):
    with pytest.raises(Cancelled):
        worker.run(lambda *_: time.sleep(600), cancelling_at("Starting"))
    assert not worker.is_up


def test_a_job_that_has_committed_is_left_to_finish(worker, project):
    def slow_to_end(own, progress):
        own.runs.delete("run")
        with suppress(Cancelled):
            progress("Tidying")
        time.sleep(0.9)
        return "deleted"

    assert worker.run(slow_to_end, cancelling_at("Tidying")) == "deleted"
    assert not project.runs.all()


def test_the_items_behind_a_figure_outlive_the_process(user, demo):
    user.open(demo.path)
    user.press("Ctrl+7")
    for process in active_children():
        process.kill()
        process.join()
    user.screen.scores.tables.currentWidget().setFocus()
    user.press("Down", "Return")
    assert user.column(user.dialog.table)


def test_failures_reach_the_window(worker):
    with pytest.raises(StoryjudgeError, match="No run is called"):
        worker.run(lambda own, _: own.runs.get("absent"), silent)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        worker.run(lambda *_: 1 / 0, silent)
    with pytest.raises(StoryjudgeError, match="Memory may have run out"):
        worker.run(lambda *_: os._exit(1), silent)


def test_the_window_outlives_its_process_and_leaves_none_behind(user, project):
    user.open(project.path)
    user.press("Ctrl+2", "Return")
    (process,) = active_children()
    process.kill()
    process.join()
    user.press("Ctrl+2", "Return")
    assert [run.name for run in project.runs.all()] == ["run", "stories", "stories 2"]
    user.window.close_project()
    assert not active_children()


def test_a_cluster_is_kept_only_if_it_answers(user):
    next(a for a in user.window.findChildren(QAction) if "uster" in a.text()).trigger()
    user.settle()
    user.type("nonsense://127.0.0.1")
    user.press("Return")
    assert user.message.startswith("No Dask scheduler can be reached")
    assert not preferences.get("scheduler")
