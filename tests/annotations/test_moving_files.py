"""What people do to a project while it is open, and what other jobs do meanwhile."""

import os
import shutil
import sqlite3
import threading
from datetime import timedelta

import pytest

from storyjudge import Article, Project, Selection, StoryjudgeError
from storyjudge.store import backups, copying, database


@pytest.fixture
def session(project):
    project.tasks.create("t", kind="labels", questions=["Desk? = Home, World"], judges=["Ana"], seed=1)
    return project.tasks.session("t", "Ana")


def answered(path):
    with Project(path) as project:
        return project.tasks.session("t", "Ana").answered


def test_a_renamed_project_is_followed_there_and_back(project, session, tmp_path):
    first, second = project.path, tmp_path / "Final.storyjudge"
    for old, new in ((first, second), (second, first)):
        old.rename(new)
        session.answer("Home")
        assert (project.path, list(tmp_path.iterdir())) == (new, [new])
    assert answered(first) == 2


@pytest.mark.parametrize("fate", ["deleted", "moved", "replaced by another project"])
def test_nothing_is_confirmed_while_the_file_is_away(project, session, demo, tmp_path, fate):
    path = project.path
    session.answer("Home")
    (tmp_path / "away").mkdir()
    away = tmp_path / "away" / path.name
    if fate == "deleted":
        shutil.copy(path, away)
        path.unlink()
    else:
        path.rename(away)
    if fate.startswith("replaced"):
        shutil.copy(demo.path, path)
    with pytest.raises(StoryjudgeError, match="moved or deleted"):
        session.answer("Home")
    away.replace(path)
    session.answer("Home")
    assert answered(path) == session.answered == 2


@pytest.mark.parametrize("put_back", [shutil.copy, os.replace])
def test_answers_are_saved_again_when_an_older_copy_takes_the_files_place(project, session, tmp_path, put_back):
    older = shutil.copy(project.path, tmp_path / "older")
    session.answer("Home")
    session.answer("Home")
    put_back(older, project.path)
    session.answer("World")
    assert answered(project.path) == 3


def test_commits_and_exports_reach_the_disk(project, tmp_path, monkeypatch):
    assert [project._store.value(f"pragma {name}") for name in ("fullfsync", "synchronous")] == [1, 3]
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
    project.articles.export(tmp_path / "out.csv")
    for written in (tmp_path / "out.csv", project.backups.make()):
        assert {written.stat().st_ino, written.parent.stat().st_ino} <= set(synced)


def test_a_future_backup_stops_nothing_and_crowds_nothing_out(project, session, monkeypatch):
    first = project.backups.make()
    for second in range(5):
        shutil.copy(first, first.with_name(f"2999-01-01-00000{second}-000000-automatic.storyjudge"))
    first.with_name("9999-99-99-notes.storyjudge").touch()
    first.unlink()
    session.answer("Home")
    assert project.backups.make_if_due().exists()
    monkeypatch.setattr(backups, "_INTERVAL", timedelta(0))
    assert project.backups.make_if_due() is None


def test_a_backup_with_work_that_the_project_lacks_is_never_thinned(project, session, tmp_path):
    older = shutil.copy(project.path, tmp_path / "older")
    session.answer("Home")
    only = project.backups.make()
    older.replace(project.path)
    for _ in range(7):
        project.backups.make()
    assert answered(only) == 1


def test_each_import_is_backed_up_and_can_be_taken_back_and_forth(project, session, write):
    session.answer("Home")
    files = {
        "a.csv": "id,title,colour\nx,Quake,red\ny,Storm,blue\n",
        "gold.csv": "article_id,cluster\na,1\nx,1\n",
        "new.csv": "item,judge,label\n1,Bo,a\n",
        "over.csv": "item,judge,label\n" + "".join(f"{id_},Ana,World\n" for id_ in "abcdefghijkl"),
    }
    paths = {name: write(name, text) for name, text in files.items()}

    def state():
        votes = project.tasks.ballots("t").votes(session.task.question(1))
        found = project.articles.ids(Selection("quake")), project.articles.count()
        return found, len(project.golds.all()), len(project.tasks.all()), sorted(v["Ana"] for v in votes.values())

    before = state()
    project.articles.import_files(paths["a.csv"])
    project.golds.import_file(paths["gold.csv"], "g")
    project.tasks.import_judgments(paths["new.csv"], "new")
    project.tasks.import_judgments(paths["over.csv"], "t")
    after = state()
    assert [backup.occasion for backup in project.backups.all()] == ["before importing"] * 4
    later = project.backups.restore(project.backups.all()[-1].path)
    assert state() == before != after
    project.backups.restore(later)
    assert state() == after
    project.articles.export(paths["a.csv"], Selection("quake"))
    assert "red" in paths["a.csv"].read_text()


def test_a_restore_keeps_answers_given_meanwhile_and_later_tasks(project, session, judge, tmp_path):
    earlier = project.backups.make()
    project.articles.add([Article("x", "Quake"), Article("y", "Storm")])
    project.tasks.create("later", kind="labels", questions=["Real?"], judges=["Bo"], selection=Selection("quake"))
    (packet,) = project.tasks.write_packets("later", tmp_path)
    with project.reopen() as other:
        other.backups.restore(earlier, lambda *_: session.item and session.answer("Home"))
    assert answered(project.path) == session.answered > 1
    assert project.articles.ids()[12:] == ["x"]
    with Project(packet) as opened:
        judge(opened, "later", "Bo")
    assert project.tasks.merge(packet).total("added") == 1


def test_a_damaged_project_is_restored_with_the_answers_that_can_be_read(project, session):
    earlier = project.backups.make()
    session.answer("Home")
    page = project._store.value("select rootpage from sqlite_master where name = 'candidates'")
    project.close()
    with project.path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    with Project(project.path) as damaged:
        damaged.backups.restore(earlier)
        assert len(damaged.runs.candidates("run")) == 5
    assert answered(project.path) == 1


def test_a_backup_ends_though_answers_keep_coming(demo, monkeypatch, tmp_path):
    monkeypatch.setattr(copying, "_PAGES_AT_ONCE", 2)
    session = demo.tasks.session("Demo stories", "You")

    def answer(*_):
        session.go(0)
        session.answer("No")

    with demo.reopen() as other, Project(other.backups.make(progress=answer)) as copy:
        assert copy.tasks.session("Demo stories", "You").answered == 1
        assert copy.articles.select(Selection("flood")) == demo.articles.select(Selection("flood")) != []
        assert copy.runs.candidates("stories") == demo.runs.candidates("stories")
        assert copy.agreement("Demo stories").summary == demo.agreement("Demo stories").summary


def test_a_judge_answers_between_the_steps_of_an_import_and_sees_none_of_it(project, session, write, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0)
    seen = []

    def answer(stage, *_):
        session.go(0)
        session.answer("Home")
        if stage == "Saving":
            seen.append((len(project.articles.ids()), project.articles.count(Selection(lang="it"))))

    with project.reopen() as other:
        other.articles.import_files(
            write("a.jsonl", [{"title": f"No. {n}", "lang": "it"} for n in range(1000)]), progress=answer
        )
    assert (len(seen) > 2, set(seen), project.articles.count()) == (True, {(12, 0)}, 1012)


def test_a_long_read_gives_way_to_a_judge(project, session):
    reading, done = threading.Event(), threading.Event()

    def read():
        endless = "with recursive n (i) as (select count(*) from articles union all select i from n where more()) "
        with project.reopen() as other:
            other._store.connection.create_function("more", 0, lambda: reading.set() or not done.is_set())
            other._store.rows(endless + "select count(*) from n")

    reader = threading.Thread(target=read)
    reader.start()
    try:
        assert reading.wait(10)
        session.answer("Home")
    finally:
        done.set()
        reader.join()
    assert session.answered == 1


def test_a_journal_left_by_a_crash_does_not_stop_reading(project, monkeypatch):
    monkeypatch.setattr(database, "_LONGEST_COMMIT_SECONDS", 0.01)
    project.articles.add(Article(str(n), f"Headline {n}") for n in range(3000))
    project.path.with_name(f"{project.path.name}-journal").write_bytes(bytes(512))
    assert len(project.articles.keys(order="title")) == 3012


def test_a_second_bulk_write_waits_for_the_first(project):
    def second():
        with project.reopen() as other:
            other.articles.add([Article("x", "Quake")])

    with sqlite3.connect(project.path) as first:
        first.execute("update bulk set owner = 'another'")
    thread = threading.Thread(target=second)
    thread.start()
    thread.join(0.3)
    assert project.articles.count() == 12
    with first:
        first.execute("update bulk set owner = null")
    first.close()
    thread.join()
    assert project.articles.count() == 13
