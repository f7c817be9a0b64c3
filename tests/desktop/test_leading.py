"""A lead's work in the window."""

import pytest
from PySide6.QtWidgets import QCheckBox, QLabel, QPlainTextEdit

from storyjudge import Article


def answer(project, judge, no=(), task="t"):
    session = project.tasks.session(task, judge)
    while session.item:
        session.answer("No" if session.item.id in no else "Yes")


def said_in(widget):
    return " ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


@pytest.fixture
def lead(user, project):
    """Ana and Ben have finished, and differ on article a."""
    project.tasks.create("t", kind="labels", questions="Big?", judges=["Ana", "Ben"], seed=1)
    answer(project, "Ana"), answer(project, "Ben", no="a")
    user.open(project.path)
    user.press("Ctrl+4")
    return user


def test_the_overview_leads_from_disputes_to_the_gold(lead, project):
    assert lead.column(lead.screen.overview, 2) == ["24 of 24"]
    lead.click("Settle 1 dispute")
    lead.press("1", "Esc", "Ctrl+4")
    lead.click("Build the gold")
    lead.press("Return")
    lead.press("Ctrl+4")
    assert lead.column(lead.screen.overview, 5) == ["Done"]


def test_judges_join_are_renamed_and_leave(lead, project):
    lead.click("Team")
    lead.click("Add")
    lead.type("Chi")
    lead.press("Return")
    lead.click("Rename")
    lead.type("Anna")
    lead.press("Return")
    lead.dialog.table.go(1)
    lead.click("Let leave")
    lead.press("Return")
    assert project.tasks.get("t").judges == ("Anna", "Chi")
    lead.click("Add")
    lead.type("chi")
    lead.press("Return")
    assert "Chi" in lead.dialog.problem.text()


def test_a_judge_meets_the_message_of_a_round(lead, project):
    lead.choose("Send the disputed items back…")
    lead.dialog.findChild(QPlainTextEdit).setFocus()
    lead.type("Floods are big.")
    lead.click("Send back")
    lead.screen.judge.choose("Ben")
    lead.click("Start judging")
    assert lead.desk.session.item.id == "a"
    assert "Floods are big." in lead.desk.notice.text()
    lead.press("Y")
    assert not project.tasks.disputes("t").open()


def test_an_agreed_item_is_found_and_overruled_only_with_a_reason(lead, project):
    lead.click("All items")
    items = lead.desk
    items.state.choose("disputed")
    assert lead.column(items.table) == ["Flood report a"]
    items.state.choose("")
    lead.type("cup")
    lead.press("Return", "Return", "E", "N")
    assert "give a reason" in said_in(lead.dialog)
    lead.press("C")
    lead.type("Only sport.")
    lead.press("Return", "N", "Esc")
    assert [lead.column(items.table, at) for at in (1, 4, 5)] == [["ruled"], ["No (Adjudicator)"], ["Only sport."]]
    lead.click("Send back")
    lead.click("Send back")
    assert project.tasks.get("t").course.rounds[0].items == ("l",)


def test_a_pilots_gold_trains_the_judges_of_a_new_task(lead, project):
    project.tasks.adjudication("t", "Lead").side_with("a", "Ben", "A small flood.")
    project.golds.build("t", "pilot")
    project.articles.add([Article("m", "Storm report m")])
    project.tasks.create(
        "u", kind="labels", questions="Big?", judges=["Chi"], training="pilot", training_count=1, seed=1
    )
    lead.window.shell.go("Judge", task="u")
    lead.settle()
    lead.click("Start judging")
    lead.press("Y")
    assert "Not quite. The answer is: No A small flood." in said_in(lead.dialog)
    lead.press("Return", "Esc")
    lead.choose("Missed checks…")
    assert lead.column(lead.dialog.form.itemAt(0).widget(), 1) == ["Flood report a"]


def test_a_task_is_extended_copied_renamed_closed_and_deleted(lead, project):
    project.articles.add([Article("m", "Storm report m")])
    lead.choose("Add items…")
    lead.click("Add")
    assert lead.message == "Added 1 item to t."
    for action, name in (("Copy…", "second"), ("Rename…", "third")):
        lead.choose(action)
        lead.type(name)
        lead.press("Return")
    lead.choose("Close it")
    assert (lead.screen.task, lead.column(lead.screen.overview)) == ("third", ["t", "third"])
    lead.screen.overview.go(0)
    lead.choose("Delete…")
    lead.click("Delete")
    assert len(project.tasks.all()) == 2
    lead.choose("Delete…")
    lead.dialog.findChild(QCheckBox).setChecked(True)
    lead.click("Delete")
    assert lead.column(lead.screen.overview) == ["third"]


def test_workbooks_go_out_and_the_overview_waits_for_them(user, project, tmp_path):
    project.tasks.create("t", kind="labels", questions="Big?", judges=["Ana", "Ben"])
    user.open(project.path)
    user.press("Ctrl+4")
    user.will_choose(tmp_path / "out")
    user.choose("Write Excel workbooks…")
    assert len(list((tmp_path / "out").glob("*.xlsx"))) == 2
    assert user.column(user.screen.overview, 3) == ["0 of 2 back"]


def test_a_new_task_is_previewed_and_an_open_question_refused(user, project):
    user.open(project.path)
    user.press("Ctrl+4")
    user.click("New task")
    user.press("Return", "Return")
    user.type("Ana, Ben")
    user.press("Return")
    assert user.dialog.preview.summary.text().startswith("It will have 4 items: about 4 for each judge")
    assert not project.tasks.all()
    user.dialog.steps.setCurrentIndex(1)
    user.dialog.questions.setPlainText("Who is the main actor?")
    user.dialog.steps.setCurrentIndex(3)
    user.settle()
    assert "yes or no" in user.dialog.preview.summary.text()


def test_screening_says_how_far_there_is_to_go(user, at_desk):
    desk = at_desk(kind="labels", questions="A flood?", order="likeliest")
    user.press("N")
    assert desk.notice.text() == desk.session.advice() != ""


def test_a_wrong_import_is_removed_after_a_preview(lead, project, write):
    project.articles.import_files(write("wrong.csv", "id,title\nx,Recipes\ny,More recipes\n"))
    lead.press("Ctrl+1")
    lead.click("Remove")
    assert "This removes 2 of the 2 articles chosen." in said_in(lead.dialog)
    lead.click("Back up and remove")
    assert project.articles.count() == 12
