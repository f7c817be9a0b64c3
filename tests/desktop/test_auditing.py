from PySide6.QtCore import Qt

from storyjudge_app.widgets.basics import Checklist


def test_an_audit_from_the_window(user, project):
    user.open(project.path)
    user.window.shell.go("Evaluate")
    user.settle()
    user.screen.tabs.setCurrentWidget(user.screen.audits)
    user.click("New audit")
    user.click("Create")
    user.screen.judge.setEditText("Ana")
    user.click("Start judging")
    session = user.desk.session
    while session.item:
        one, other = (article.title.split()[0] for article in session.articles())
        user.press("Y" if one == other else "N")
    assert project.audit("Audit")["bcubed"]["f1"].value == 1


def test_marking_a_model(user, project, judge):
    project.tasks.create("t", runs="run")
    for name in ("Ana", "Ben", "bot"):
        judge(project, "t", name)
    user.open(project.path)
    user.window.shell.go("Agreement")
    user.settle()
    user.click("Mark models")
    user.dialog.findChild(Checklist).item(2).setCheckState(Qt.CheckState.Checked)
    user.click("Save")
    assert project.tasks.get("t").models == ("bot",)
    assert user.screen.with_models.isVisible()
