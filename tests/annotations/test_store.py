import sqlite3
import subprocess
import sys

import pytest

from storyjudge import Article, Cancelled, Project, Selection, StoryjudgeError
from storyjudge.store import database
from storyjudge.store.schema import MIGRATIONS


def test_a_closed_project_is_one_file_that_opens_whole(project, tmp_path):
    project.close()
    assert [path.name for path in tmp_path.iterdir()] == ["test.storyjudge"]
    with Project(project.path) as again:
        assert again.articles.count() == 12


def test_a_missing_project_is_not_made_by_opening_it(tmp_path):
    with pytest.raises(StoryjudgeError, match="no project at"):
        Project(tmp_path / "absent.storyjudge")
    assert not list(tmp_path.iterdir())


def test_foreign_files_are_refused_untouched(write, tmp_path):
    other = sqlite3.connect(tmp_path / "other.storyjudge")
    other.execute("create table notes (text)")
    other.close()
    for path in (write("notes.storyjudge", "Just some text. " * 100), tmp_path / "other.storyjudge"):
        before = path.read_bytes()
        with pytest.raises(StoryjudgeError, match="not a Storyjudge project"):
            Project(path, create=True)
        assert path.read_bytes() == before


def test_a_later_migration_keeps_the_data_and_is_refused_by_this_release(project, monkeypatch):
    project.close()
    with monkeypatch.context() as later_release:
        later_release.setitem(MIGRATIONS, "add_colour", lambda db: db.execute("alter table tasks add colour"))
        with Project(project.path) as migrated:
            assert migrated.articles.count() == 12
    with pytest.raises(StoryjudgeError, match="newer Storyjudge"):
        Project(project.path)


def test_opening_a_current_project_loads_nothing_heavy(project):
    code = (
        "import sys, storyjudge; storyjudge.Project(sys.argv[1]).runs.all(); "
        "print({'numpy', 'sqlite_utils', 'pydantic'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, project.path], text=True).strip() == "set()"


def test_ballots_are_read_again_after_anyone_writes(project, judge):
    project.tasks.create("t", runs=["run"])
    empty = project.tasks.ballots("t")
    assert project.tasks.ballots("t") is empty
    judge(project, "t", "Ana")
    first = project.tasks.ballots("t")
    with project.reopen() as other:
        judge(other, "t", "Ben")
    assert [one.judges for one in (empty, first, project.tasks.ballots("t"))] == [[], ["Ana"], ["Ana", "Ben"]]


def test_articles_and_judgments_cannot_be_altered(project, judge):
    project.tasks.create("t", runs=["run"])
    judge(project, "t", "Ana")
    raw = sqlite3.connect(project.path)
    for sql in (
        "update articles set title = ''",
        "delete from articles",
        "update judgments set note = 'x'",
        "delete from judgments",
    ):
        with pytest.raises(sqlite3.IntegrityError):
            raw.execute(sql)
    raw.close()


def test_a_locked_project_says_so(project, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.05)
    raw = sqlite3.connect(project.path)
    raw.execute("begin immediate")
    with project.reopen() as second, pytest.raises(StoryjudgeError, match="is busy"):
        second.runs.delete("run")
    raw.close()


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        (Selection("FLOOD"), "abc"),
        (Selection("stri*"), "fgh"),
        (Selection('"the fire" leeds'), "de"),
        (Selection('"fire the"'), ""),
        (Selection('"U.S." AND flood'), ""),
        (Selection("flood OR fire"), "abcde"),
        (Selection("title:cup\0"), ""),
        (Selection(since="2026-03-03", until="2026-03-05"), "cde"),
        (Selection("flood", source="outlet 1"), "a"),
        (Selection(lang="it"), ""),
    ],
)
def test_selections(project, selection, expected):
    assert "".join(project.articles.ids(selection)) == expected


def test_search_ignores_accents_and_finds_words_in_unspaced_text(empty, write):
    empty.articles.import_files(write("a.csv", [["id", "title"], ["1", "Grève à Lyon"], ["2", "东京发生地震"]]))
    assert empty.articles.ids(Selection("greve")) == ["1"]
    assert empty.articles.ids(Selection("地震")) == ["2"]


def test_a_run_records_how_it_was_made_and_never_changes(project):
    run = project.detect("stories", "some", selection=Selection(until="2026-03-05"))
    assert run.provenance.selection.until == "2026-03-05"
    assert sorted(a for story in project.runs.candidates("some") for a in story.article_ids) == list("abcde")
    with pytest.raises(StoryjudgeError, match="already a run"):
        project.detect("stories", "some")


def test_a_bad_setting_or_a_cancel_leaves_no_run(project):
    def cancel(stage, done=0, total=0):
        if stage == "Saving the run":
            raise Cancelled

    with pytest.raises(StoryjudgeError, match="no setting 'colour'"):
        project.detect("stories", "new", {"colour": "red"})
    with pytest.raises(Cancelled):
        project.detect("stories", "new", progress=cancel)
    assert [run.name for run in project.runs.all()] == ["run"]


def test_deleting_a_run_keeps_its_judgments(project, judge):
    project.tasks.create("t", runs=["run"])
    judge(project, "t", "Ana")
    project.runs.delete("run")
    assert project.golds.build("t", "gold").size == 4


DATES = [None, "2024", "2024-03", "2024-03-01", "2024-03-01T23:30-12:00", "2024-03-02T00:30+14:00", "2024-03-09T12:00Z"]


@pytest.mark.parametrize("order", ["time", "title", "source", "lang"])
def test_the_first_rows_are_the_start_of_the_whole_list(empty, monkeypatch, order):
    monkeypatch.setattr("storyjudge.store.articles._QUICKLY_SORTED", 0)
    empty.articles.add(
        Article(str(n), f"{'Flood' if n % 2 else 'fire'} {n % 5}", "", DATES[n % 7], f"s{n % 3}", lang="en")
        for n in range(70)
    )
    for wanted in ({}, {"search": "flood"}, {"since": "2024-03-02"}, {"until": "2024-03-01"}, {"source": "s1"}):
        for descending in (False, True):
            whole = empty.articles.keys(Selection(**wanted), order, descending=descending)
            assert empty.articles.first_keys(Selection(**wanted), order, descending, 35) == (whole[:35], len(whole))
    assert empty.articles.days() == {"2024-03-01": 20, "2024-03-02": 10, "2024-03-09": 10}


def test_cancelling_while_articles_are_saved_changes_nothing(empty, demo_files):
    stages = []

    def cancel(stage, *_):
        stages.append(stage)
        if stages.count("Saving") == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        empty.articles.import_files(demo_files / "articles.jsonl", progress=cancel)
    assert (empty.articles.ids(), empty.articles.days(), empty.articles.values("source")) == ([], {}, [])
    assert empty.articles.import_files(demo_files / "articles.jsonl").added == 150


def test_a_long_sort_can_be_cancelled(empty):
    def cancel(*_):
        raise Cancelled

    empty.articles.add(Article(str(n), f"Headline {n}") for n in range(3000))
    with pytest.raises(Cancelled):
        empty.articles.keys(order="title", progress=cancel)
