"""Fit to my idea of a story, in Python, the terminal and the window."""

import io

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from storyjudge import Article, Selection, StoryjudgeError
from storyjudge_cli.main import main


def fitted(project, same, name, **options):
    fit = project.fit_stories("stories")
    while fit.pair:
        fit.answer(same)
    return project.save_fit(fit, name, **options)


def test_the_cut_follows_the_answers_and_serves_for_later_news(demo):
    broad, narrow = fitted(demo, True, "broad"), fitted(demo, False, "narrow", preset="desk")
    assert broad.size < demo.runs.get("stories").size < narrow.size
    breadth = narrow.provenance.settings["breadth"]
    assert f"A breadth of {breadth:g} fits" in demo.explorer(narrow).summary([])
    demo.articles.add([Article("late", "Ferry strike called off", published="2026-06-01")])
    assert demo.update("narrow", "later").provenance.settings["breadth"] == breadth
    assert demo.detect("stories", "anew", preset="desk").provenance.settings["breadth"] == breadth

    fit = demo.fit_stories("later", questions=1)
    fit.answer(True)
    assert demo.save_fit(fit, "refitted").provenance.settings["extends"] == ""


def test_cannot_tell_does_not_count_and_undo_goes_back(demo):
    fit = demo.fit_stories(selection=Selection(lang="en"), questions=1)
    first = fit.pair
    fit.undo()
    fit.answer(None)
    assert fit.answered == 0
    assert fit.pair not in (first, None)
    with pytest.raises(StoryjudgeError, match="No pair was answered"):
        demo.save_fit(fit, "nothing")
    with pytest.raises(StoryjudgeError, match="not 'no'"):
        fit.answer("no")
    fit.answer(False)
    assert fit.pair is None
    fit.undo()
    fit.undo()
    assert fit.pair == first


def test_what_cannot_be_fitted_says_why(project):
    project.detect("stories", "average", {"method": "average"})
    project.detect("stories", "one", selection=Selection("cup"))
    for run, why in (("run", "was imported"), ("average", "learned method"), ("one", "nothing to ask")):
        with pytest.raises(StoryjudgeError, match=why):
            project.fit_stories(run)
    assert [run.name for run in project.runs.all() if project.can_fit_stories(run.name)] == ["one"]


@pytest.mark.parametrize(("typed", "said"), [("y u what m s N y f", "1 yes and 1 no"), ("y", "nothing was saved")])
def test_in_the_terminal(demo, monkeypatch, capsys, typed, said):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(typed.split())))
    with pytest.raises(SystemExit) as ended:
        main(["runs", "fit", str(demo.path), "stories", "--name", "mine", "--keep", "desk"])
    printed = capsys.readouterr().err
    assert said in printed
    assert all(one.title[:20] in printed for one in demo.articles.get(demo.fit_stories("stories").pair))
    assert ("mine" in [run.name for run in demo.runs.all()]) == ("desk" in demo.presets.all("stories"))
    assert bool(ended.value.code) != ("desk" in demo.presets.all("stories"))


def test_in_the_window(user, demo):
    def press(*keys):
        for key in keys:
            user.qtbot.waitUntil(lambda: dialog.is_ready)
            user.press(key)

    user.open(demo.path)
    user.window.shell.go("Explore", run="stories")
    user.settle()
    user.click("Fit to my idea")
    dialog = user.dialog
    first = [reader.article.id for reader in dialog.readers]
    press("S", "U")
    assert [reader.article.id for reader in dialog.readers] == first

    user.qtbot.waitUntil(lambda: dialog.is_ready)
    for _ in range(3):
        QTest.keyClick(dialog.windowHandle(), Qt.Key.Key_Y)
    user.qtbot.waitUntil(lambda: dialog.is_ready)
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Y, Qt.KeyboardModifier.NoModifier, "y", True)
    QApplication.sendEvent(QApplication.focusWidget(), held)
    assert dialog.count.text() == "1 of 20 answered"

    press("Esc")
    user.click("Cancel")
    press(*"N" * 21)
    assert "1 yes" in dialog.summary.text()
    assert dialog.name.text() == "My stories"
    dialog.name.setText("stories")
    press("Return")
    assert "already a run" in dialog.problem.text()
    dialog.name.setText("Mine")
    press("Return")
    assert user.screen.source.value.name == "Mine"
    assert user.screen.source.value.provenance.settings["breadth"] == demo.presets.get("stories", "Mine")["breadth"] < 0

    user.window.shell.go("Detect")
    user.settle()
    user.click("Fit to my idea")
    assert user.dialog.count.text() == "0 of 20 answered"
    user.press("Esc")
    assert user.dialog is None
