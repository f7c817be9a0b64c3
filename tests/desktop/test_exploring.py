from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from storyjudge import Article


def test_the_slider_shows_other_breadths_and_keeps_one(user, demo):
    user.open(demo.path)
    user.press("Ctrl+3")
    screen, stored = user.screen, demo.runs.get("stories").size
    screen.slider.slider.setFocus()
    user.press("Home")
    narrowest = screen.table.rows.rowCount()
    assert narrowest > stored
    assert not screen.new_task.isEnabled()
    user.click("Keep as a run")
    user.press("Return")
    assert (screen.source.value.name, screen.source.value.size) == ("stories 2", narrowest)
    assert screen.new_task.isEnabled()


def test_new_articles_can_be_added_to_a_run(user, demo):
    demo.articles.add([Article("new", "Alessandria flood: Tanaro river falls", published="2026-03-15")])
    user.open(demo.path)
    user.press("Ctrl+3")
    user.click("Add 1 new article")
    user.press("Return")
    assert sum(map(int, user.column(user.screen.table, 1))) == 151
    assert not user.screen.update_run.isVisible()


def test_the_timeline_and_the_chart_follow_the_chosen_story(user, demo):
    user.open(demo.path)
    user.press("Ctrl+3")
    screen = user.screen
    assert screen.detail.chart.chart.series["In all"][1][-1] == len(screen.detail.pane.list.articles)
    screen.views.setCurrentIndex(1)
    user.settle()
    timeline = screen.views.currentWidget()
    QTest.mouseClick(timeline, Qt.MouseButton.LeftButton, pos=timeline.rect().center())
    user.press("Down")
    assert screen.table.row > 0
    assert screen.detail.title.text() == timeline.tracks[screen.table.row].title


def test_tuning_keeps_its_winner_with_one_click(user, demo):
    user.open(demo.path)
    user.press("Ctrl+7")
    user.screen.tabs.setCurrentIndex(2)
    user.click("Tune")
    best = user.screen.tuning.view.result["best"]
    user.click("Keep the winner")
    assert demo.presets.all("stories") == {"tuned on model-labelled": best}
    user.press("Ctrl+2")
    user.screen.preset.setCurrentIndex(1)
    assert user.screen.form.values() == best
