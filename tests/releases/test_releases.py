"""What each release stored must open whole, and merge. make.py made the files."""

import json
import os
import runpy
from pathlib import Path
from zipfile import ZipFile

import pytest

from storyjudge import Project

HERE = Path(__file__).parent
MAKE = runpy.run_path(str(HERE / "make.py"))


@pytest.fixture(params=sorted(path.name for path in HERE.glob("format-*.zip")))
def files(request, tmp_path):
    with ZipFile(HERE / request.param) as archive:
        archive.extractall(tmp_path / "release")
    return tmp_path / "release"


def essentials(value):
    """Without what JSON may leave unsaid: empty parts, that a span is in the text, and what format 1 did not export."""
    if isinstance(value, dict):
        return {
            name: essentials(part)
            for name, part in value.items()
            if part not in ([], {}) and name not in ("unfinished", "apart_from") and (name, part) != ("field", "text")
        }
    return list(map(essentials, value)) if isinstance(value, list) else value


def holds(project, files, state):
    expected = json.loads((files / "expected.json").read_text(encoding="utf-8"))[state]
    found = json.loads(json.dumps(MAKE["contents"](project, files)))
    expected = {
        name: value for name, value in expected.items() if name not in ("disputes grouping", "agreement grouping")
    }
    assert found.keys() == expected.keys()
    for name, value in expected.items():
        assert essentials(found[name]) == essentials(value), name


@pytest.mark.parametrize("name", ["project", "crashed"])
def test_a_project_opens_whole_and_its_packets_merge(files, name):
    with Project(files / f"{name}.storyjudge") as project:
        holds(project, files, "before")
        assert project.tasks.merge(*sorted((files / "packets").iterdir())).total("in conflict") == 0
        holds(project, files, "merged")
    assert [path.name for path in files.glob(f"{name}.storyjudge*")] == [f"{name}.storyjudge"]


def test_a_read_only_project_opens_whole_and_stays_as_it_is(files, monkeypatch):
    before = (files / "project.storyjudge").read_bytes()
    monkeypatch.setattr(os, "access", lambda *_: False)
    with Project(files / "project.storyjudge") as project:
        holds(project, files, "before")
    assert (files / "project.storyjudge").read_bytes() == before


def test_half_done_packets_can_be_carried_on(files):
    packets = sorted((files / "packets").iterdir())
    for path in packets:
        with Project(path) as packet:
            MAKE["work"](packet, packet.tasks.all()[0].name, packet.packet_judge, 1)
    with Project(files / "project.storyjudge") as project:
        merge = project.tasks.merge(*packets)
        assert (len(merge.counts), merge.total("in conflict")) == (len(packets), 0)
        assert all(counts["added"] >= 2 for counts in merge.counts.values())


def test_a_backup_can_be_restored(files):
    with Project(files / "project.storyjudge") as project:
        later = project.backups.restore(files / "backup.storyjudge")
        assert [gold.name for gold in project.golds.all()] == ["given"]
        assert [task.name for task in project.tasks.all()] == list(MAKE["TASKS"])
        project.backups.restore(later)
        holds(project, files, "before")
