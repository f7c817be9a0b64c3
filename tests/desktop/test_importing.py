import pytest
from PySide6.QtWidgets import QLabel
from xlsxwriter import Workbook

from storyjudge_app.importing import import_gold, import_judgments, import_run
from storyjudge_cli.main import main

CODES = "".join(f"n{n},{n % 3},{n % 3 if n else 1},{n % 3}\n" for n in range(9))


@pytest.fixture
def start(user, project):
    def open_dialog(command, *paths):
        user.will_choose(*paths)
        command(user.window.shell)
        user.settle()
        return user.dialog

    user.open(project.path)
    return open_dialog


def choose(user, choice, caption):
    choice.setFocus()
    user.press("Home", *["Down"] * choice.findText(caption))


def test_a_file_for_each_judge_reaches_its_alpha(user, start, project, write):
    files = [write(f"{name}.csv", "id,tone,harm,topic\n" + CODES) for name in ("Maria", "Tom")]
    dialog = start(import_judgments, *files)
    assert dialog.preview.roles == {"id": "item", "tone": "label", "harm": "label", "topic": "label"}
    assert dialog.preview.remark.text() == "The judges are Maria, Tom."
    user.type("pilot")
    user.press("Return")
    assert user.message.startswith("Added 18 judgments")
    assert project.tasks.judges("pilot") == ["Maria", "Tom"]
    assert any("alpha" in found.text() for found in user.screen.findChildren(QLabel))


def test_the_sheets_of_a_workbook_can_be_chosen(user, start, project, tmp_path):
    with Workbook(tmp_path / "pilot.xlsx") as book:
        for name in ("Maria", "Tom", "Final"):
            sheet = book.add_worksheet(name)
            for at, line in enumerate(("id,tone,harm,topic\n" + CODES).splitlines()):
                sheet.write_row(at, 0, line.split(","))
    dialog = start(import_judgments, tmp_path / "pilot.xlsx")
    assert [box.isChecked() for box in dialog.sheets.values()] == [True, True, False]
    dialog.sheets["Final"].setFocus()
    user.press("Space")
    user.click("Import")
    assert project.tasks.judges("pilot") == ["Final", "Maria", "Tom"]


def test_a_corrected_role_is_used_and_remembered(user, start, project, write):
    dialog = start(import_judgments, write("one.csv", "id,coder1,coder2,coder3\n" + CODES))
    assert dialog.preview.table.item(1, 0).text() == "n0"
    choose(user, dialog.preview.choices["coder3"], "Not used")
    user.click("Import")
    assert project.tasks.judges("one") == ["coder1", "coder2"]
    dialog = start(import_judgments, write("two.csv", "id,coder1,coder2,coder3\n" + CODES))
    assert dialog.preview.roles["coder3"] == ""
    user.press("Return")
    assert project.tasks.judges("two") == ["coder1", "coder2"]


def test_a_doubt_is_put_before_the_import(user, start, project, write):
    dialog = start(import_judgments, write("codes.csv", "id,tone,harm,topic\n" + CODES))
    assert "may be judges, or questions" in dialog.preview.remark.text()
    choose(user, dialog.shape, "They are one judge's answers to 3 questions")
    assert dialog.preview.columns_for("label") == ["tone", "harm", "topic"]
    user.click("Import")
    assert project.tasks.judges("codes") == ["codes"]


def test_bad_rows_are_listed_and_can_be_skipped(user, start, project, write):
    start(import_run, write("system.csv", "article_id,cluster\na,1\nb,\nc,1\n,2\n"))
    user.press("Return")
    assert user.dialog.windowTitle() == "Refused"
    user.click("Import the other 1")
    assert [story.article_ids for story in project.runs.candidates("system")] == [("a", "c")]


def test_a_golds_columns_can_be_given_their_roles(user, start, project, write):
    for name in ("first", "second"):
        dialog = start(import_gold, write(f"{name}.csv", "report,event_type,fatalities\na,flood,3\n"))
        if name == "first":
            assert "need article_ids" in dialog.preview.remark.text()
            user.click("Import")
            assert dialog.problem.text() == "Give one column the role article_ids."
            choose(user, dialog.preview.choices["report"], "article_ids")
        user.click("Import")
        assert [(one.article_ids, one.fields["killed"]) for one in project.golds.candidates(name)] == [(("a",), 3)]


def test_the_command_line_prints_options_that_settle_a_doubt(write, tmp_path, capsys):
    def run(*more):
        with pytest.raises(SystemExit) as ended:
            main(["judgments", "import", str(tmp_path / "new.storyjudge"), str(path), "--task", "t", *more])
        return ended.value.code or 0, capsys.readouterr().err

    path = write("codes.csv", "id,coder1,coder2,model\n" + CODES)
    code, said = run()
    assert (code, (tmp_path / "new.storyjudge").exists()) == (1, False)
    code, said = run(*said.splitlines()[1].partition(": ")[2].split())
    assert (code, said.splitlines()[0]) == (0, "codes.csv: used id as item; coder1, coder2 as judges. Not used: model.")
