import shutil
import sqlite3

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QKeySequenceEdit

from storyjudge import Article, Candidate, Selection, Span
from storyjudge.kinds import CLUSTERING, EVENTS
from storyjudge.store import database
from storyjudge_app.judge.dragging import dragged
from storyjudge_app.widgets.tables import LazyTable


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
    user.press("E")
    user.type("flod")
    user.press("Tab")
    user.type("someday")
    user.press("Return", "Y")
    assert "“Date” takes a date" in desk.problem.text()
    user.press("Backspace", "Tab", "Esc", "Ctrl+End", "Left", "Ctrl+Shift+Left", "F", "A")
    user.type("rescue")
    user.press("Up", "Up", "Return", "Y")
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
        assert desk.panel.editor.reader.find(word)
        user.press("M")
    desk.panel.editor.reader.go_to(Span(text.index("ain"), 0))
    user.press("Del", "Ctrl+End", "Ctrl+Shift+Left", "Ctrl+Shift+Left", "M")
    assert [found.cursor.selectedText() for found in desk.panel.editor.reader.extraSelections()] == [
        "القاهرة",
        "New York",
    ]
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


def test_a_check_shows_two_articles_and_the_advice_to_stop_comes_after_it(user, at_desk, project, stories):
    project.runs.add("mixed", CLUSTERING, stories("abcde fgh ijk l"), {})
    desk, shown_in_checks = at_desk(runs=["mixed"], way="grouping"), set()
    assert "you can stop" not in desk.count.text()
    while desk.pair:
        if desk.pair.strategy == "check":
            shown_in_checks.update(len(side.list.articles) for side in desk.sides)
        left, right = (side.reader.article.title.split()[0] for side in desk.sides)
        user.press("Y" if left == right else "N")
    assert (shape(desk), shown_in_checks) == ("abc de fgh ijk l", {1})
    assert desk.count.text().endswith("you can stop")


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


def test_one_key_settles_a_question_about_two_articles_of_a_grouping(user, project):
    project.tasks.create("t", way="grouping")
    for name, group in (("Ana", "abc"), ("Ben", "ab")):
        bench = project.tasks.workbench("t", name)
        bench.merge(*group)
        bench.finish()
    user.open(project.path)
    user.press("Ctrl+5", "Return", "1")
    assert not user.desk.work.open_disputes()
    assert ("a", "b", "c") in [
        story.article_ids for story in project.golds.candidates(project.golds.build("t", "g").name)
    ]


def marked(user):
    return [span.surface for span in user.desk.panel.editor.spans]


def mark(user, *words):
    for word in words:
        assert user.desk.panel.editor.reader.find(word)
        user.press("M")


def test_undo_takes_back_the_last_thing_done_and_marks_survive_a_restart(user, at_desk, project):
    at_desk(kind="places", way="marking")
    mark(user, "More", "Leeds")
    user.press("Return")
    mark(user, "the", "Leeds")
    user.restart(project.path)
    user.press("Ctrl+4", "Return")
    assert marked(user) == ["the", "Leeds"]
    seen = []
    for _ in range(4):
        user.press("U")
        seen.append((user.desk.session.answered, marked(user)))
    assert seen == [(1, ["the"]), (1, []), (0, ["More", "Leeds"]), (0, ["More"])]


@pytest.mark.parametrize("ending", ["leave", "close", "crash"])
def test_a_forms_edits_survive(user, at_desk, project, tmp_path, ending):
    project.runs.add("events", EVENTS, [Candidate(("a",), {"type": "fire"})], {})
    at_desk(runs=["events"])
    user.press("E", "Ctrl+A")
    user.type("flood")
    if ending == "leave":
        user.press("Esc", "Esc", "Return")
    else:
        if ending == "crash":  # All that a crash leaves is the file as it then was.
            user.qtbot.waitUntil(lambda: bool(project.tasks.session("t", "Ana").draft))
        user.restart(shutil.copy(project.path, tmp_path / "left.storyjudge") if ending == "crash" else project.path)
        user.press("Ctrl+4", "Return")
    assert user.desk.panel.editor.form.inputs["type"].edit.text() == "flood"
    user.press("U")
    assert user.desk.panel.editor.form.inputs["type"].edit.text() == "fire"


@pytest.mark.parametrize("keys", [["Return"], ["Esc", "Esc"], ["Return", "S"], ["Tab", "."]])
def test_a_note_on_an_answered_item_is_stored(user, at_desk, project, keys):
    at_desk(runs=["run"])
    user.press("N", ",", "C")
    user.type("on second thoughts")
    user.press(*keys)
    (rows,) = project.tasks.ballots("t").by_item.values()
    assert (rows["Ana"].answer.to_json(), rows["Ana"].note) == ({"q1": "no"}, "on second thoughts")


def test_the_end_says_which_answers_were_edited_but_not_confirmed(user, at_desk):
    desk = at_desk(runs=["run"])
    user.press("Y", ",", "Space", ".", "Y", "Y", "Y")
    assert (desk.session.item, len(desk.session.unfinished())) == (None, 1)
    user.press("S", "Y")
    assert (desk.session.item, desk.session.unfinished()) == (None, [])


def test_a_vanished_file_confirms_nothing_and_a_renamed_one_is_followed(user, at_desk, project, tmp_path):
    desk, path = at_desk(runs=["run"]), project.path
    (tmp_path / "bin").mkdir()
    path.rename(tmp_path / "bin" / path.name)
    user.press("Y")
    assert (desk.session.answered, "moved or deleted" in desk.problem.text()) == (0, True)
    (tmp_path / "bin" / path.name).rename(tmp_path / "Renamed.storyjudge")
    user.press("Y")
    assert (desk.session.answered, len(project.tasks.ballots("t").by_item)) == (1, 1)


def test_a_conflict_is_shown_and_settled(user, project, tmp_path):
    project.tasks.create("t", runs=["run"], judges=["Ana"])
    packets = [project.tasks.write_packets("t", tmp_path / name)[0] for name in ("home", "work")]
    for packet, key in zip(packets, "YN", strict=True):
        user.restart(packet)
        user.press(key)
    user.restart(project.path)
    user.window.take_files(packets)
    user.settle()
    user.press("Return", "Ctrl+4")
    user.click("Settle 1 conflict")
    assert user.column(user.dialog.findChild(LazyTable), 2) == ["Yes", "No"]
    user.press("Down", "Return")
    assert (only_answer(project).to_json(), "conflict" in user.screen.next_step.text()) == ({"q1": "no"}, False)
    next(action for action in user.window.findChildren(QAction) if "History" in action.text()).trigger()
    user.settle()
    assert user.column(user.dialog.findChild(LazyTable), 4) == ["superseded", "superseded", "standing"]


def test_an_adjudicators_own_answer_survives_esc(user, project, judge):
    project.tasks.create("t", runs=["run"])
    judge(project, "t", "Ana")
    judge(project, "t", "Ben", {"abc": "No"})
    user.open(project.path)
    user.press("Ctrl+5", "Return", "E", "Space", "Esc", "E", "Y")
    assert user.desk.work.ruling(user.desk.work.disputes[0])["members"] == ["b", "c"]


def test_esc_asks_before_it_discards_guidelines(user, project):
    user.open(project.path)
    user.press("Ctrl+4")
    user.click("New task")
    user.press("Return")
    wizard = user.dialog
    wizard.guidelines.setFocus()
    user.type("Mind the dates. ")
    user.press("Esc", "Esc")
    assert user.dialog is wizard
    user.press("Esc", "Return")
    assert user.dialog is None
