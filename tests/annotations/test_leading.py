"""A team whose work does not go to plan."""

import re
import shutil
from collections import Counter
from zipfile import ZipFile

import pytest
import xlsxwriter

from storyjudge import Article, Project, Scheme, Selection, StoryjudgeError
from storyjudge.formats.rows import workbook_cells
from storyjudge.kinds import CLUSTERING


@pytest.fixture
def team(project):
    """Twelve articles, each for two of three judges."""
    project.tasks.create("t", kind="labels", questions="Big?", judges=["Ana", "Ben", "Chi"], overlap=2, seed=1)
    return project


def answer(project, judge, count=99, label="Yes", task="t"):
    session, done = project.tasks.session(task, judge), []
    while session.item and len(done) < count:
        done.append(session.item.id)
        session.answer(label)
    return done


def in_packet(path, count=99, label="Yes"):
    with Project(path) as packet:
        return answer(packet, packet.packet_judge, count, label)


def progress(project, column):
    return {row["Judge"]: row[column] for row in project.tasks.progress("t").records()}


def test_a_leavers_answers_stay_their_items_move_and_a_late_packet_merges(team, tmp_path):
    answer(team, "Chi", 2)
    late = team.tasks.write_packets("t", tmp_path)[2]
    team.tasks.remove_judge("t", "chi")
    assert progress(team, "Left") == {"Ana": 11, "Ben": 11, "Chi": 0}
    with pytest.raises(StoryjudgeError, match="not a judge"):
        team.tasks.session("t", "Chi")
    in_packet(late, 3)
    assert team.tasks.merge(late).total("added") == 3
    answer(team, "Ana"), answer(team, "Ben")
    assert progress(team, "Answered") == {"Ana": 11, "Ben": 11, "Chi": 5}
    assert min(map(len, team.tasks.ballots("t").by_item.values())) == 2


def test_a_newcomer_takes_a_fair_part_and_packets_that_are_out_still_merge(team, tmp_path):
    packets = team.tasks.write_packets("t", tmp_path)
    team.tasks.add_judge("t", "Dee")
    assert set(progress(team, "Items").values()) == {6}
    assert len(in_packet(packets[0])) == 8
    team.tasks.merge(packets[0])
    assert (progress(team, "Answered")["Ana"], progress(team, "Left")["Ana"]) == (8, 0)
    assert team.tasks.session("t", "Ana").undo()
    assert len(team.tasks.write_packets("t", tmp_path)) == 4


def test_a_renamed_judge_is_one_judge_also_in_an_old_packet(team, tmp_path):
    answer(team, "Ana", 2)
    old = team.tasks.write_packets("t", tmp_path)[0]
    team.tasks.rename_judge("t", "Ana", "Anna")
    team.tasks.rename_judge("t", "Anna", "Anna K")
    in_packet(old, 3)
    team.tasks.merge(old)
    assert progress(team, "Answered") == {"Anna K": 5, "Ben": 0, "Chi": 0}
    assert len(answer(team, "Anna K")) == 3
    for taken in ("ben", "Ben "):
        with pytest.raises(StoryjudgeError, match="another judge"):
            team.tasks.rename_judge("t", "Chi", taken)
    with pytest.raises(StoryjudgeError, match="another judge"):
        team.tasks.rename_judge("t", "Chi", "Ana")
    assert team.tasks.rename_judge("t", "Anna K", "Ana").judges[0] == "Ana"
    assert progress(team, "Answered")["Ana"] == 8


def test_changes_to_a_team_in_a_copy_of_the_project_come_with_its_answers(team, tmp_path):
    copy = shutil.copy(team.path, tmp_path / "copy.storyjudge")
    with Project(copy) as other:
        other.tasks.add_judge("t", "Dee")
        answer(other, "Dee", 2)
        expected = other.tasks.progress("t").records()
    team.tasks.merge(copy)
    assert team.tasks.progress("t").records() == expected


def test_a_task_is_extended_with_new_articles_but_not_with_what_its_sample_left_out(team):
    team.tasks.create("sample", kind="labels", questions="Big?", sample="random", size=3)
    assert team.tasks.extend("t") == 0
    team.articles.add(Article(id_, "New") for id_ in "xyz")
    assert (team.tasks.extend("t"), team.tasks.extend("sample"), team.tasks.extend("sample")) == (3, 3, 0)
    assert set(progress(team, "Items").values()) == {10}
    assert team.tasks.extend("sample", size=2) == 2


def test_a_task_is_extended_with_a_newer_run(project, stories):
    project.tasks.create("t", runs=["run"])
    answer(project, "Ana")
    project.runs.add("newer", CLUSTERING, stories("abc de fgh ijkl"))
    assert project.tasks.extend("t", "newer") == 1
    assert len(answer(project, "Ana")) == 1
    assert project.pool("t").table().records()[1]["Judged"] == 4


def test_a_finished_grouping_has_not_finished_its_new_articles(project, groups):
    project.tasks.create("t", way="grouping", selection=Selection(until="2026-03-03"), judges=["Ana"])
    bench = project.tasks.workbench("t", "Ana")
    bench.merge("a", "b")
    bench.finish()
    project.tasks.extend("t", selection=Selection(until="2026-03-05"))
    assert project.tasks.progress("t").records()[0]["Finished"] == "no"
    project.golds.build("t", "g")
    assert groups(project.golds.candidates("g")) == "ab c"
    project.tasks.workbench("t", "Ana").finish()
    project.golds.build("t", "g")
    assert groups(project.golds.candidates("g")) == "ab c d e"


def test_a_task_is_copied_renamed_closed_and_deleted(team, tmp_path):
    answer(team, "Ana", 2)
    late = team.tasks.write_packets("t", tmp_path)[1]
    assert team.tasks.copy("t", "again").judges == ("Ana", "Ben", "Chi")
    assert len(answer(team, "Ana", task="again")) == 8
    team.tasks.rename("t", "Pilot")
    team.tasks.close("Pilot")
    with pytest.raises(StoryjudgeError, match="closed"):
        team.tasks.session("Pilot", "Ana")
    in_packet(late, 1)
    assert team.tasks.merge(late).total("added") == 1
    with pytest.raises(StoryjudgeError, match="has 3 answers"):
        team.tasks.delete("Pilot")
    backup = team.tasks.delete("Pilot", with_answers=True)
    assert [task.name for task in team.tasks.all()] == ["again"]
    team.backups.restore(backup)
    assert sum(map(len, team.tasks.ballots("Pilot").by_item.values())) == 3


def test_a_question_is_added_and_reworded_while_a_packet_is_out(team, tmp_path):
    old = team.tasks.write_packets("t", tmp_path)[0]
    team.tasks.revise("t", reword="Is it big?", add_question="Desk? = Home, World")
    in_packet(old)
    team.tasks.merge(old)
    session = team.tasks.session("t", "Ben")
    while session.item:
        session.answer("Yes", "Home")
    result = team.agreement("t")
    assert (result["percent_agreement"].n, result["questions"]["q2"]["percent_agreement"].n) == (4, 0)
    assert team.tasks.disputes("t") == []
    assert team.golds.build("t", "g").size == 12


def test_a_second_round_keeps_the_first_on_record(project, tmp_path, judge):
    project.tasks.create("t", kind="labels", questions="Big?", judges=["Ana", "Ben"])
    judge(project, "t", "Ana", {"a": "No", "b": "No", "c": "No"})
    judge(project, "t", "Ben", {"a": "No"})
    project.tasks.reopen("t", ["l"], disputed=True, message="Floods count as small.")
    assert progress(project, "Left") == {"Ana": 3, "Ben": 3}
    path = project.tasks.write_packets("t", tmp_path)[1]
    with Project(path) as packet:
        session = packet.tasks.session("t", "Ben")
        assert (session.message, session.answered, session.earlier.answer["q1"]) == ("Floods count as small.", 9, "yes")
        session.answer("Yes")
        session.undo()
        assert (session.answered, session.message) == (9, "Floods count as small.")
        judge(packet, "t", "Ben", {"b": "No", "c": "No"})
    project.tasks.merge(path)
    result = project.agreement("t")
    assert [one["percent_agreement"].value for one in result["rounds"]] == pytest.approx([10 / 12, 1])
    assert result.chart().key == "rounds"
    project.golds.build("t", "g")
    assert "First round: Raw agreement | 0.833" in project.golds.card("g")


def test_training_items_come_first_with_the_reason_from_a_pilot(project, judge, tmp_path):
    early, late = Selection(until="2026-03-02"), Selection(since="2026-03-10")
    project.tasks.create("pilot", kind="labels", questions="Big?", selection=early)
    judge(project, "pilot", "Ana")
    work = project.tasks.adjudication("pilot", "Chi")
    with pytest.raises(StoryjudgeError, match="give a reason"):
        work.overrule("a", "No", reason=" ")
    work.overrule("a", "No", reason="One street is small.")
    assert [(row["State"], row["Answer: Ana"], row["Ruling"]) for row in project.tasks.items("pilot").records()] == [
        ("ruled", "Yes", "No (Chi)"),
        ("one answer", "Yes", ""),
    ]
    project.golds.build("pilot", "g")
    project.tasks.create("t", kind="labels", questions="Big?", selection=late, judges=["Ben"], training="g")
    (path,) = project.tasks.write_packets("t", tmp_path)
    with Project(path) as packet:
        session, feedback = packet.tasks.session("t", "Ben"), []
        while session.item:
            session.answer("Yes")
            feedback.append(session.feedback)
    assert (sorted(feedback[:2]), feedback[2:]) == (
        [(False, "No", "One street is small."), (True, "Yes", "")],
        [None] * 3,
    )
    project.tasks.merge(path)
    assert [(row["Judge"], row["Item"], row["Given"]) for row in project.tasks.missed_checks("t").records()] == [
        ("Ben", "a", "Yes")
    ]
    assert (progress(project, "Training right"), project.golds.build("t", "h").size) == ({"Ben": "1 of 2"}, 3)


def test_a_wrong_import_is_removed_but_for_what_was_judged(project, write, tmp_path):
    project.articles.import_files(write("wrong.csv", [["id", "title"], *([id_, "Wrong news"] for id_ in "wxyz")]))
    project.tasks.create("t", kind="labels", questions="Big?", selection=Selection("wrong"), judges=["Ana", "Ben"])
    (judged,) = answer(project, "Ana", 1)
    late = project.tasks.write_packets("t", tmp_path)[1]
    assert project.articles.imports().records()[0]["Files"] == "wrong.csv"
    with pytest.raises(StoryjudgeError, match="Choose the articles"):
        project.articles.remove()
    assert "1 stay" in str(project.articles.preview_removal(of_import=1))
    assert project.articles.count() == 16
    removal = project.articles.remove(of_import=1)
    assert (project.articles.ids(Selection("wrong")), project.tasks.size("t")) == ([judged], 1)
    with Project(removal.backup) as before:
        assert before.articles.count() == 16
    in_packet(late)
    assert project.tasks.merge(late).total("added") == 4
    assert (project.articles.count(), project.tasks.size("t")) == (16, 4)


def test_the_overview_says_what_to_do_next(team, tmp_path):
    def next_step():
        return team.tasks.statuses()[0].action

    assert next_step() == "judge"
    packets = team.tasks.write_packets("t", tmp_path)
    assert next_step() == "merge packets"
    for path, label in zip(packets, ("Yes", "Yes", "No"), strict=True):
        in_packet(path, label=label)
    team.tasks.merge(*packets)
    (row,) = team.tasks.overview().records()
    assert (row["Answered"], row["Packets"], row["Next"]) == ("24 of 24", "3 of 3 back", "Settle 8 disputes")
    work = team.tasks.adjudication("t", "Eve")
    for dispute in work.disputes:
        work.side_with(dispute.item.id, "Chi")
    assert next_step() == "build gold"
    team.golds.build("t", "g")
    assert next_step() == "nothing"
    team.tasks.reopen("t", ["a"])
    assert next_step() == "write packets"


def test_a_preview_saves_nothing_and_an_open_question_is_not_yes_or_no(project):
    assert (len(project.tasks.preview(runs=["run"])[1]), project.tasks.all()) == (4, [])
    with pytest.raises(StoryjudgeError, match="does not look like a question for yes or no"):
        project.tasks.create("t", runs=["run"], questions="Who is the main actor?")
    assert project.tasks.create("t", runs=["run"], questions="What, really? = Yes, No").accepting == {"yes"}


def filled(path, target, change):
    """The workbook as a judge saves it: sorted the other way, with `change` applied to each row."""
    sheets = {name: [cells for _, cells in rows] for name, rows in workbook_cells(path).items()}
    header, *rows = sheets["Items"]
    records = [dict(zip(header, row, strict=True)) for row in reversed(rows)]
    sheets["Items"] = [header, *([{**row, **change(row)}[name] for name in header] for row in records)]
    with xlsxwriter.Workbook(target, {"strings_to_formulas": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return target


def test_a_workbook_of_verdicts_merges_like_a_packet(project, tmp_path):
    project.tasks.create("t", runs=["run"], judges=["Ana"])
    (path,) = project.tasks.write_packets("t", tmp_path / "out", workbooks=True)
    assert re.search(rb'<dataValidation type="list"', ZipFile(path).read("xl/worksheets/sheet1.xml"))
    question, out = "Is this one real story?", "Numbers of the articles that do not belong"
    half = filled(path, tmp_path / "half.xlsx", lambda row: {question: "no"} if "ire" in row["Text"] else {})
    whole = filled(path, tmp_path / "whole.xlsx", lambda row: {question: "Yes", out: "2", "Note": "So"})
    project.tasks.revise("t", rename={"Yes": "Real"}, reword="One story?")
    outcomes = [project.tasks.merge(file) for file in (half, whole, half, whole)]
    assert [(one.total("added"), one.total("changed")) for one in outcomes] == [(1, 0), (3, 1), (0, 0), (0, 0)]
    assert sorted("".join(rows["Ana"].answer.members) for rows in project.tasks.ballots("t").by_item.values()) == [
        "ac",
        "d",
        "fh",
        "ik",
    ]
    bad = filled(
        path,
        tmp_path / "bad.xlsx",
        lambda row: {question: "Maybe"} if "ire" in row["Text"] else {question: "Yes", out: "7"},
    )
    with pytest.raises(StoryjudgeError, match=r"(?s)4 bad rows.*'Maybe' is not an answer"):
        project.tasks.merge(bad)
    with pytest.raises(StoryjudgeError, match="may hold answers"):
        project.tasks.write_packets("t", tmp_path / "out", workbooks=True)


def test_a_workbook_of_codes_keeps_text_as_text(empty, tmp_path):
    empty.articles.add([Article("a", "=1+1", "@SUM(A1)"), Article("b", "Other")])
    fields = [
        {"name": "size", "type": "count"},
        {"name": "desk", "type": "choice", "labels": ["=A", "B"], "required": True},
    ]
    empty.schemes.add(Scheme.from_data({"name": "s", "unit": "article", "field": fields}))
    empty.tasks.create("t", kind="s", judges=["Ana"])
    (path,) = empty.tasks.write_packets("t", tmp_path, workbooks=True)
    assert not any(b"<f>" in ZipFile(path).read(name) for name in ZipFile(path).namelist())
    empty.tasks.merge(
        filled(
            path, tmp_path / "back.xlsx", lambda row: {"Size": "2-5", "Desk": "=A"} if row["Headline"] == "=1+1" else {}
        )
    )
    assert empty.tasks.ballots("t").answers("a")["Ana"].values == {"size": "2-5", "desk": "=A"}
    assert Counter(row["State"] for row in empty.tasks.items("t").records()) == {"one answer": 1, "unanswered": 1}


def test_an_alpha_that_hangs_on_one_item_gets_no_interval(project):
    project.tasks.create("t", kind="labels", questions="Big?", judges=["Ana", "Ben", "Chi"])
    for judge in ("Ana", "Ben", "Chi"):
        session = project.tasks.session("t", judge)
        while session.item:
            session.answer("Yes" if session.item.id == "a" and judge != "Ben" else "No")
    alpha = project.agreement("t").table().rows[0].cells[1]
    assert (round(alpha.value, 3), alpha.low) == (0.485, None)
