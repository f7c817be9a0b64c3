import sqlite3

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QKeySequenceEdit

from storyjudge import Article, Candidate, Selection
from storyjudge.kinds import EVENTS
from storyjudge.store import database
from storyjudge_app.judge.dragging import dragged


def only_answer(project):
    (rows,) = project.tasks.ballots("t").by_item.values()
    return rows["Ana"].answer


def test_a_held_or_hasty_key_judges_nothing_unseen(user, at_desk):
    desk = at_desk(runs=["run"])
    for _ in range(3):
        QTest.keyClick(user.window.windowHandle(), Qt.Key.Key_Y)
    user.settle()
    assert desk.session.answered == 1
    for repeating, answered in ((True, 1), (False, 2)):
        QApplication.sendEvent(
            QApplication.focusWidget(),
            QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Y, Qt.KeyboardModifier.NoModifier, "y", repeating),
        )
        assert desk.session.answered == answered


def test_a_repeat_that_comes_as_a_release_and_a_press_judges_nothing(user, at_desk):
    desk = at_desk(runs=["run"])
    for pressed_at, answered in ((1000, 0), (1200, 1)):
        for sort, when in ((QEvent.Type.KeyRelease, 1000), (QEvent.Type.KeyPress, pressed_at)):
            event = QKeyEvent(sort, Qt.Key.Key_Y, Qt.KeyboardModifier.NoModifier, 29, 0, 0, "y")
            event.setTimestamp(when)
            QApplication.sendEvent(QApplication.focusWidget(), event)
        assert desk.session.answered == answered


def test_edits_outlast_a_look_at_another_item(user, at_desk, project):
    at_desk(runs=["run"])
    user.press("Space", ".", ",", "Y")
    ((item, rows),) = project.tasks.ballots("t").by_item.items()
    assert len(rows["Ana"].answer["members"]) == len(project.tasks.ballots("t").items[item].article_ids) - 1


def test_a_failed_save_says_so_and_stays_on_the_item(user, at_desk, project, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.01)
    desk = at_desk(runs=["run"])
    item, other = desk.session.item, sqlite3.connect(project.path)
    other.execute("begin immediate")
    user.press("Space", "Y")
    assert desk.problem.isVisible()
    assert desk.problem.text().startswith("Not saved.")
    assert (desk.session.item, desk.session.answered) == (item, 0)
    other.close()
    user.press("Y")
    assert not desk.problem.isVisible()
    assert only_answer(project)["members"] == list(item.article_ids[1:])


def test_several_questions_take_one_key_each(user, at_desk, project):
    at_desk(runs=["run"], questions=["Real?", "How big? = 2..5", "Desk? = Home, World"])
    user.press("N", "U", "Y", "4", "2")
    assert [only_answer(project)[question] for question in ("q1", "q2", "q3")] == ["yes", "4", "world"]


def test_keys_can_be_remapped_but_not_doubled(user, at_desk):
    desk = at_desk(runs=["run"])
    user.press("G")
    assert "one particular event" in desk.guidelines.toPlainText()
    assert desk.guidelines.isVisible()
    user.press("?")
    edit = next(edit for edit in user.dialog.findChildren(QKeySequenceEdit) if edit.accessibleName() == "Answer yes")
    edit.setKeySequence("N")
    user.click("Save")
    assert "two things" in user.dialog.problem.text()
    edit.setKeySequence("A")
    user.click("Save")
    user.press("Y")
    assert desk.session.answered == 0
    user.press("A")
    user.click("Yes  [A]")
    assert desk.session.answered == 2


def test_a_form_is_corrected_by_keyboard(user, at_desk, project):
    project.runs.add("events", EVENTS, [Candidate(("a",), {"type": "fire", "killed": 2, "victims": [["Al; Jr"]]})], {})
    desk = at_desk(runs=["events"])
    user.press("E", "Ctrl+A")
    user.type("flood")
    user.press("Tab")
    user.type("someday")
    user.press("Return", "Y")
    assert "date must be a date" in desk.problem.text()
    user.press("E", "Ctrl+A", "Backspace", *["Tab"] * 8, "Return", "T", "Ctrl+End", "Left", "Ctrl+Shift+Left", "F", "A")
    user.type("rescue")
    user.press("Return", "Y")
    answer = only_answer(project)
    assert (answer["type"], answer["place"], answer["killed"], answer["victims"]) == (
        "flood",
        [["Leeds"]],
        2,
        [["Al; Jr"]],
    )
    assert [record["type"] for record in answer["missed"]] == ["rescue"]


def test_marks_keep_their_offsets_past_emoji_and_line_ends(user, at_desk, project):
    text = "😀👍🏽 Rain\r\n\r\nin\u00a0القاهرة and\rNew York"
    project.articles.add([Article("z", "😀 Title", text, source="odd")])
    desk = at_desk(kind="places", way="marking", selection=Selection(source="odd"))
    for word in ("Rain", "القاهرة"):
        assert desk.panel.reader.find(word)
        user.press("M")
    desk.panel.reader.go_to({"start": text.index("ain")})
    user.press("Del", "Ctrl+End", "Ctrl+Shift+Left", "Ctrl+Shift+Left", "M")
    assert [found.cursor.selectedText() for found in desk.panel.reader.extraSelections()] == ["القاهرة", "New York"]
    user.press("Return")
    assert [text[span["start"] : span["end"]] for span in only_answer(project)["spans"]] == ["القاهرة", "New York"]


def shape(desk):
    return " ".join(sorted("".join(sorted(group)) for group in desk.bench.partition.members.values()))


def test_the_queue_is_answered_by_keyboard(user, at_desk):
    desk = at_desk(way="grouping")
    first = desk.pair
    user.press("Y", "U")
    assert (desk.pair, len(shape(desk).split())) == (first, 12)
    while desk.pair:
        left, right = (side.reader.article.title.split()[0] for side in desk.sides)
        user.press("Y" if left == right else "N")
    assert shape(desk) == "abc de fgh ijk l"
    user.press("Ctrl+Return", "Return")
    assert desk.bench.partition.finished


@pytest.fixture
def board(user, at_desk):
    desk = at_desk(runs=["run"], way="grouping")
    user.press("B")
    return desk


def test_the_board_by_keyboard(user, board):
    user.press("P")
    assert shape(board) == "a bc de fgh ijk l"
    user.qtbot.waitUntil(lambda: bool(board.board.suggestions.articles))
    user.press("Home", "Shift+Down", "M")
    assert shape(board) == "a bc de fghijk l"
    user.press("X", "/")
    user.type("cup")
    user.press("Return", "V", "R", "Ctrl+A")
    user.type("Mixed <b>bag")
    user.press("Return")
    assert user.column(board.board.groups) == ["Mixed <b>bag"]
    assert len(board.bench.partition.group("l")) == 2
    user.press("U", "U", "U", "U")
    assert shape(board) == "abc de fgh ijk l"


def test_the_board_by_dragging(board):
    def drop(view, articles, whole_groups):
        data, point = dragged(articles, whole_groups), view.visualRect(view.model().index(0, 0)).center()
        rest = Qt.DropAction.MoveAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(view.viewport(), QDragEnterEvent(QPointF(point), *rest))
        QApplication.sendEvent(view.viewport(), QDropEvent(QPointF(point), *rest))

    drop(board.board.groups, ["d"], False)
    drop(board.board.members, ["f"], True)
    assert shape(board) == "abcdfgh e ijk l"


def test_a_grouping_dispute_can_be_settled_a_third_way(user, project):
    project.tasks.create("t", way="grouping")
    for name, group in (("Ana", "abc"), ("Ben", "ab")):
        bench = project.tasks.workbench("t", name)
        bench.merge(*group)
        bench.finish()
    user.open(project.path)
    user.press("Ctrl+5", "Return", "E", "Up", "Return")
    assert user.desk.work.ruling(user.desk.work.disputes[0]) == {"groups": [["a"], ["b", "c"]]}
