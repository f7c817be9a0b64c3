"""The process in which the window's heaviest jobs run."""

import os
import time
from contextlib import suppress
from multiprocessing import active_children

import pytest
from PySide6.QtGui import QAction

from storyjudge import Cancelled, StoryjudgeError
from storyjudge_app import preferences
from storyjudge_app.aside import Aside
from storyjudge_engine.progress import SAVING, silent


@pytest.fixture
def aside(project):
    made = Aside(project.path)
    yield made
    made.stop()


def cancelling_at(stage):
    heard = []

    def progress(now, *_):
        heard.append(now)
        if stage in heard:
            raise Cancelled

    return progress


def test_a_job_that_stops_by_itself_leaves_the_process_up(aside, project):
    def patient(_, progress):
        while True:
            progress("Working")

    with pytest.raises(Cancelled):
        aside.run(patient, cancelling_at("Working"))
    run = aside.run(lambda own, progress: own.detect("stories", "new", progress=progress), silent)
    assert run == project.runs.get("new")
    assert run.kind is project.runs.get("new").kind


def test_a_silent_job_is_killed_unless_it_is_saving(aside):
    def work(stage, seconds):
        def deaf(_, progress):
            time.sleep(0.1)
            with suppress(Cancelled):
                progress(stage)
            time.sleep(seconds)
            return "saved"

        return deaf

    assert aside.run(work(SAVING, 0.8), cancelling_at(SAVING)) == "saved"
    with pytest.raises(Cancelled):
        aside.run(work("Thinking", 600), cancelling_at("Thinking"))
    assert not aside.is_up


def test_failures_reach_the_window(aside):
    with pytest.raises(StoryjudgeError, match="No run is called"):
        aside.run(lambda own, _: own.runs.get("absent"), silent)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        aside.run(lambda *_: 1 / 0, silent)
    with pytest.raises(StoryjudgeError, match="Memory may have run out"):
        aside.run(lambda *_: os._exit(1), silent)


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
