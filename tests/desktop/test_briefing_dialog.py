from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit


def test_the_dialog_writes_the_days_that_are_typed(user, project, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    project.register.add({"type": "flood", "date": "2026-03-02", "killed": 4}, ["b"], by="Ana")
    user.open(project.path)
    user.window.shell.go("Register")
    user.settle()
    user.click("Briefing")
    since, until = user.dialog.findChildren(QLineEdit)
    assert (since.text(), until.text()) == ("2026-03-06", "2026-03-12")

    user.will_choose(tmp_path / "week")
    user.type("2026-04-01")
    user.press("Return")
    assert "is after the last" in user.dialog.problem.text()
    user.press("Ctrl+A")
    user.type("2026-03-01")
    user.press("Return")
    assert "1 March to 12 March 2026: 1 event, of which a person has checked 1" in user.message
    assert [url.toLocalFile() for url in opened] == [(tmp_path / "week.html").as_posix()]
    assert "4 killed" in (tmp_path / "week.html").read_text(encoding="utf-8")
