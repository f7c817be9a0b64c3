"""Real kills, a full disk, and backups."""

import os
import subprocess
import sys
from datetime import timedelta
from random import Random

import pytest

from storyjudge import Project, Selection, StoryjudgeError
from storyjudge.store import backups, bulk

# Runs some work, and kills the process just as SQLite is about to run the Nth statement that has the given words.
VICTIM = """
import os, sqlite3, sys
words, countdown, connect = sys.argv[2], int(sys.argv[3]), sqlite3.connect

def trace(statement):
    global countdown
    countdown -= words in statement
    if countdown == 0:
        os.kill(os.getpid(), 9)

def traced(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.execute("pragma cache_size = 1")  # So that unfinished work reaches the disk.
    connection.set_trace_callback(trace)
    return connection

sqlite3.connect = traced
from storyjudge import Project
from storyjudge.store.schema import MIGRATIONS
path = sys.argv[1]
exec(sys.argv[4])
"""


def killed(path, words, nth, work):
    command = [sys.executable, "-c", VICTIM, path, words, str(nth), work]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)
    assert done.returncode in (-9, 9), done.stderr
    return done.stdout


def contents(path):
    with Project(path) as project:
        assert project._store.value("pragma integrity_check") == "ok"
        tasks, runs = project.tasks.all(), project.runs.all()
        return {
            "articles": project.articles.select(),
            "runs": [project.runs.candidates(run.name) for run in runs],
            "judgments": sum(len(project.tasks.history(task.name).rows) for task in tasks),
            "migrations": project._store.value("select count(*) from _sqlite_migrations"),
        }


JUDGING = """
session = Project(path).tasks.session("t", "Ana")
while True:
    session.go(0)
    session.answer("Yes")
    print("saved", flush=True)
"""


@pytest.mark.parametrize("in_packet", [False, True])
def test_a_kill_while_judging_keeps_every_confirmed_answer(project, tmp_path, in_packet):
    project.tasks.create("t", runs=["run"], judges=["Ana"])
    path = project.tasks.write_packets("t", tmp_path)[0] if in_packet else project.path
    project.close()
    confirmed = killed(path, "commit", 9, JUDGING).count("saved")
    assert contents(path)["judgments"] == confirmed >= 7
    with subprocess.Popen(
        [sys.executable, "-c", VICTIM, path, "", "-1", JUDGING], stdout=subprocess.PIPE, text=True
    ) as victim:
        lines = [victim.stdout.readline() for _ in range(Random(in_packet).randrange(5, 50))]
        victim.kill()
        confirmed += len(lines) + victim.stdout.read().count("saved")
    assert contents(path)["judgments"] - confirmed in (0, 1)


@pytest.mark.parametrize(
    ("words", "nth", "work"),
    [
        ("insert into intake values", 2500, "Project(path).articles.import_files('many.jsonl')"),
        ("insert into articles (", 2500, "Project(path).articles.import_files('many.jsonl')"),
        ("insert into candidates", 3, "Project(path).detect('stories', 'new')"),
        ("insert into judgments", 3, "Project(path).tasks.merge('t-ana.storyjudge')"),
        (
            "drop table presets",
            1,
            "MIGRATIONS['next'] = lambda db: [db.execute(f'drop table {t}') for t in ('candidates', 'presets')]\n"
            "Project(path)",
        ),
    ],
)
def test_a_kill_leaves_no_half_done_work(project, judge, write, tmp_path, monkeypatch, words, nth, work):
    monkeypatch.chdir(tmp_path)
    write("many.jsonl", [{"title": f"Article {number}"} for number in range(3000)])
    project.tasks.create("t", runs=["run"], judges=["Ana"])
    with Project(project.tasks.write_packets("t", tmp_path)[0]) as packet:
        judge(packet, "t", "Ana")
    project.close()
    before = contents(project.path)
    killed(project.path, words, nth, work)
    assert contents(project.path) == before
    # What was left half written is swept away, and does not get in the way of a second try.
    monkeypatch.setattr(bulk, "ABANDONED_SECONDS", 0)
    with Project(project.path) as again:
        assert again.articles.import_files("many.jsonl").added == 3000
        assert again._store.value("select count(*) from articles") == again.articles.count() == 3012


@pytest.mark.parametrize(
    ("pragma", "message"), [("max_page_count = 1", "disk is full"), ("query_only = on", "is read-only")]
)
def test_a_full_disk_or_a_read_only_file_says_so(project, write, pragma, message):
    project._store.rows(f"pragma {pragma}")
    with pytest.raises(StoryjudgeError, match=message):
        project.articles.import_files(write("a.jsonl", [{"text": "x" * 100_000}]))
    assert project.articles.count() == 12


def test_a_kill_while_indexing_is_made_good_by_the_next_search(empty, write):
    file = write("many.jsonl", [{"title": f"Article {number}"} for number in range(3000)])
    killed(empty.path, "into articles_search", 3, f"Project(path).articles.import_files({str(file)!r})")
    assert empty.articles.count(Selection("article")) == 3000


def test_a_judge_can_answer_while_a_file_is_being_read(project, write):
    project.tasks.create("t", runs=["run"])
    session = project.tasks.session("t", "Ana")
    with project.reopen() as other:
        other.articles.import_files(write("a.csv", "title\nFlood\n"), progress=lambda *_: session.answer("Yes"))
    assert (session.answered > 0, project.articles.count()) == (True, 13)


def test_a_read_only_project_can_be_read_and_leaves_nothing_beside_it(project, tmp_path, monkeypatch):
    project.close()
    monkeypatch.setattr(os, "access", lambda *_: False)  # As root, no mode would make it read-only.
    with Project(project.path) as frozen:
        assert (frozen.articles.count(), len(list(tmp_path.iterdir()))) == (12, 1)
        with pytest.raises(StoryjudgeError, match="is read-only"):
            frozen.runs.delete("run")


def test_backups_are_made_only_for_new_work_and_are_thinned(project, judge, monkeypatch):
    assert project.backups.make_if_due() is None
    project.tasks.create("t", runs=["run"])
    assert project.backups.make_if_due()
    judge(project, "t", "Ana")
    assert project.backups.make_if_due() is None
    monkeypatch.setattr(backups, "_INTERVAL", timedelta(0))
    assert project.backups.make_if_due()
    assert project.backups.make_if_due() is None
    for day in ("2020-01-01-100000", "2020-01-01-110000"):
        (project.backups.folder / f"{day}-000000-automatic.storyjudge").touch()
    newest = [project.backups.make() for _ in range(6)]
    assert sorted(project.backups.folder.iterdir()) == [
        project.backups.folder / "2020-01-01-110000-000000-automatic.storyjudge",
        *newest[1:],
    ]


def test_restoring_can_itself_be_undone(project, demo):
    earlier = project.backups.make()
    project.runs.delete("run")
    later = project.backups.restore(earlier)
    assert len(project.runs.all()) == 1
    project.backups.restore(later)
    assert (project.runs.all(), project._store.value("pragma journal_mode")) == ([], "delete")
    with pytest.raises(StoryjudgeError, match="not a backup of this project"):
        project.backups.restore(demo.backups.make())
