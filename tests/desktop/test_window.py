import time

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QLabel, QLineEdit, QPushButton

from storyjudge import Article
from storyjudge.kinds import CLUSTERING
from storyjudge_app.launch import report_unexpected
from storyjudge_app.widgets.tables import LazyTable
from storyjudge_app.window import SCREENS
from storyjudge_app.worker import WorkerProcess

EVERY_SCREEN = [f"Ctrl+{number}" for number in range(1, len(SCREENS))]  # The last, the guide, is the demo's.


def test_each_empty_screen_says_what_to_do_next(user, empty):
    user.open(empty.path)
    for key in EVERY_SCREEN:
        user.press(key)
        assert user.screen.cover.findChild(QPushButton).isVisible()


def test_the_demo_fills_every_screen_at_1280_by_720(user, whole_demo):
    user.open(whole_demo)
    for key in EVERY_SCREEN:
        user.press(key)
        assert user.screen.cover is None
        assert (user.window.width(), user.window.height()) == (1280, 720)
        for kind in (QAbstractItemView, QComboBox, QLineEdit):
            shown = [
                control
                for control in user.screen.findChildren(kind)
                if control.isVisible() and not control.inherits("QHeaderView")
            ]
            assert all(control.accessibleName() or control.parent().accessibleName() for control in shown)


def test_a_bad_file_gets_a_message_and_the_project_stays_open(user, project, write):
    user.open(project.path)
    user.window.take_files([write("junk.storyjudge", "junk " * 100)])
    assert "not a Storyjudge project" in user.message
    user.window.take_files([write("bad.jsonl", '{"title": "A"}\n{')])
    user.settle()
    user.press("Return")
    assert user.column(user.dialog.findChild(LazyTable), 1) == ["line 2"]
    assert project.articles.count() == 12
    user.click("Import the other 1")
    assert user.screen.count.text() == "13 articles"


def test_an_import_asks_what_the_file_cannot_tell(user, empty, write):
    user.open(empty.path)
    user.window.take_files([write("old.csv", "title,date\nCafé,03/04/2024\n".encode("cp1252"))])
    user.settle()
    user.press("Return", "Return", "Down", "Return")
    (article,) = empty.articles.select()
    assert (article.title, article.published) == ("Café", "2024-03-04")


def test_columns_with_unusual_names_are_mapped_in_the_dialog(user, empty, write):
    user.open(empty.path)
    user.window.take_files([write("odd.csv", "Nr,Zeile,Rubrik\n7,Hochwasser,Inland\n")])
    user.settle()
    user.press("Return")
    assert "Choose the column" in user.dialog.problem.text()
    next(box for box in user.dialog.findChildren(QComboBox) if box.accessibleName() == "Title").choose("Zeile")
    assert user.column(user.dialog.findChild(LazyTable)) == ["Hochwasser"]
    user.press("Return")
    assert user.column(user.screen.table) == ["Hochwasser"]


def test_a_backup_is_made_unasked_and_restored_from_the_menu(user, project, judge):
    project.tasks.create("t", runs=["run"])
    judge(project, "t", "Ana")
    user.open(project.path)
    user.window.backing_up.timeout.emit()
    user.settle()
    judge(project, "t", "Ben")
    project.runs.delete("run")
    next(action for action in user.window.findChildren(QAction) if "Restore" in action.text()).trigger()
    user.settle()
    user.press("Return", "Ctrl+4")
    assert user.column(user.screen.dashboard) == ["Ana", "Ben"]
    assert [run.name for run in project.runs.all()] == ["run"]


def test_feeds_are_polled_only_when_asked_or_on_a_timer(user, empty, server):
    user.open(empty.path)
    user.click("Follow feeds")
    user.type(f"{server.url}/news")
    user.click("Close")
    assert not empty.feeds.all()
    user.click("Follow feeds")
    user.type(f"{server.url}/news")
    user.press("Return")
    assert (user.screen.count.text(), user.window.poller.timer.isActive()) == ("1 article", False)
    user.click("Feeds")
    user.dialog.minutes.setValue(15)
    user.press("Esc")
    user.restart(empty.path)
    assert (len(server.requests), user.window.poller.timer.interval()) == (1, 900_000)
    server.titles.append("Fire")
    user.window.poller.timer.timeout.emit()
    user.settle()
    assert user.screen.count.text() == "2 articles"


def test_the_table_sorts_and_filters(user, project, qtmodeltester):
    user.open(project.path)
    screen = user.screen
    qtmodeltester.check(screen.table.rows)
    assert user.column(screen.table)[0] == "Cup report l"
    screen.table.horizontalHeader().setSortIndicator(0, Qt.SortOrder.DescendingOrder)
    screen.filters.until.setText("2026-03-06")
    screen.filters.source.choose("outlet 0")
    user.settle()
    assert user.column(screen.table) == ["Strike report f", "Flood report c"]


def test_a_detector_can_be_cancelled(user, project, monkeypatch):
    def endless(progress):
        for _ in range(3000):
            progress("Thinking", 1, 2)
            time.sleep(0.01)

    run = WorkerProcess.run
    monkeypatch.setattr(
        WorkerProcess, "run", lambda self, _, progress: run(self, lambda _, inner: endless(inner), progress)
    )
    user.open(project.path)
    user.press("Ctrl+2")
    QTest.keyClick(user.screen.name, Qt.Key.Key_Return)
    user.qtbot.waitUntil(user.window.job_bar.isVisible)
    user.click("Cancel")
    assert (user.message, len(project.runs.all())) == ("Cancelled. Nothing was changed.", 1)
    assert user.screen.start.isEnabled()


def test_a_headline_that_looks_like_markup_stays_text(user, empty, stories):
    headline = "<b>Bold</b> &amp; <img src=x>"
    empty.articles.add([Article("a", headline), Article("b", headline)])
    empty.runs.add("run", CLUSTERING, stories("ab"), {})
    user.open(empty.path)
    user.press("Ctrl+3")
    assert headline in user.screen.browser.detail.pane.reader.toPlainText()
    assert "&lt;b&gt;" in user.screen.browser.table.rows.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert all(
        label.textFormat() == Qt.TextFormat.PlainText for label in user.screen.findChildren(QLabel) if label.text()
    )


def test_a_figure_leads_to_its_errors_and_on_to_a_corrected_gold(user, project, stories, groups, tmp_path):
    project.golds.add("g", CLUSTERING, stories("ab c de"), {})
    user.open(project.path)
    user.press("Ctrl+7")
    user.screen.scores.tables.currentWidget().setFocus()
    user.press("Return")
    assert [article.id for article in user.dialog.pane.list.articles] == list("abc")
    user.press("Return")
    user.click("Save 1 correction")
    assert groups(project.golds.candidates("g@2")) == "abc de"
    assert user.screen.scores.result["bcubed"]["f1"].value == 1
    user.will_choose(tmp_path / "scores.tex")
    user.screen.scores.tables.cornerWidget().click()
    user.settle()
    assert "B-cubed & 1.000" in (tmp_path / "scores.tex").read_text()


def test_runs_compare_and_gold_versions_differ(user, project, stories):
    project.runs.add("worse", CLUSTERING, stories("abcdefghijkl"), {})
    for written in ("ab c", "abc de fgh"):
        project.golds.add("g", CLUSTERING, stories(written), {})
    user.open(project.path)
    user.press("Ctrl+7")
    user.screen.tabs.setCurrentIndex(1)
    user.settle()
    assert user.screen.comparison.summary.text().startswith("run leads worse")
    user.press("Ctrl+6")
    user.screen.tabs.setCurrentIndex(1)
    user.settle()
    assert user.screen.changes.summary.text().startswith("From g@1 to g@2: 1 changed, 2 added")


def test_labels_are_revised_in_the_window(user, project):
    project.tasks.create("t", runs=["run"])
    user.open(project.path)
    user.press("Ctrl+4")
    user.choose("Revise questions and guidelines…")
    user.type("One event?")
    user.press("Tab")
    user.type("Real")
    user.press("Tab", "Tab")
    user.type("Partly")
    user.press("Return")
    assert project.tasks.get("t").questions[0].labels() == {"yes": "Real", "no": "No", "partly": "Partly"}
    assert project.tasks.get("t").questions[0].text == "One event?"


def test_an_unexpected_error_is_logged_and_shown(user, tmp_path):
    report_unexpected(user.window, ValueError("<b>odd"))
    assert "<b>odd" in user.dialog.text()
    assert "ValueError" in next(tmp_path.rglob("storyjudge.log")).read_text()


def test_the_end_of_a_long_list_is_sorted_when_it_is_reached(user, empty):
    empty.articles.add(Article(str(n), f"Report {n:04}", published=f"{3000 - n}") for n in range(700))
    user.open(empty.path)
    assert user.screen.count.text() == "700 articles"
    user.screen.table.setFocus()
    user.press("End")
    assert user.screen.reader.article.title == user.column(user.screen.table)[-1] == "Report 0699"
    empty.articles.add([Article("new", "Newest", published="3001")])
    user.screen.enter()
    user.settle()
    assert (user.screen.table.row, user.screen.reader.article.title) == (700, "Report 0699")


def test_the_list_of_detectors_explains_each_in_a_line(user, project):
    user.open(project.path)
    user.press("Ctrl+2")
    choice = user.screen.detector
    choice.showPopup()
    lines = [choice.itemData(at, Qt.ItemDataRole.AccessibleDescriptionRole) for at in range(choice.count())]
    assert lines[0] == "Groups the articles that report the same event."
    assert choice.view().width() > max(map(choice.fontMetrics().horizontalAdvance, lines))
    choice.hidePopup()
