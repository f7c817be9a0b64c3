import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtTest import QTest

from storyjudge import Article, Candidate, Selection
from storyjudge.kinds import CLUSTERING, EVENTS
from storyjudge.reports.charts import render
from storyjudge_app.widgets.tables import LazyTable
from storyjudge_engine.language.models import MissingModel
from storyjudge_engine.registry import DETECTORS


def test_the_slider_shows_other_breadths_and_keeps_one(user, demo):
    user.open(demo.path)
    user.press("Ctrl+3")
    screen, stored = user.screen, demo.runs.get("stories").size
    screen.slider.slider.setFocus()
    user.press("Home")
    narrowest = screen.browser.table.rows.rowCount()
    assert narrowest > stored
    assert not screen.new_task.isEnabled()
    user.click("Save as a new run")
    user.press("Return")
    assert (screen.source.value.name, screen.source.value.size) == ("stories, breadth -1", narrowest)
    assert screen.new_task.isEnabled()


def test_new_articles_can_be_added_to_a_run(user, demo):
    demo.articles.add([Article("new", "Alessandria flood: Tanaro river falls", published="2026-03-15")])
    user.open(demo.path)
    user.press("Ctrl+3")
    user.click("Add 1 new article")
    user.press("Return")
    assert sum(map(int, user.column(user.screen.browser.table, 1))) == 151
    assert not user.screen.update_run.isVisible()


def test_the_timeline_and_the_chart_follow_the_chosen_story(user, demo):
    user.open(demo.path)
    user.press("Ctrl+3")
    screen = user.screen
    assert screen.browser.detail.chart.chart.series["In all"][1][-1] == len(screen.browser.detail.pane.list.articles)
    screen.browser.views.setCurrentIndex(1)
    user.settle()
    timeline = screen.browser.views.currentWidget()
    QTest.mouseClick(timeline, Qt.MouseButton.LeftButton, pos=timeline.rect().center())
    clicked = screen.browser.table.row
    user.press("Down")
    assert screen.browser.table.row != clicked
    assert screen.browser.detail.title.text() == timeline.tracks[screen.browser.table.row].title


def test_tuning_keeps_its_winner_with_one_click(user, demo):
    user.open(demo.path)
    user.press("Ctrl+7")
    user.screen.tabs.setCurrentIndex(2)
    user.click("Tune")
    best = user.screen.tuning.view.result["best"]
    user.click("Save the best settings")
    assert demo.presets.all("stories") == {"tuned on model-labelled": best}
    user.press("Ctrl+2")
    user.screen.preset.setCurrentIndex(1)
    assert user.screen.form.values() == best


def explore(user, project, run, tab):
    user.open(project.path)
    user.window.shell.go("Explore", run=run)
    user.settle()
    views = user.screen.browser.views
    views.setCurrentIndex(
        next(at for at in range(views.count()) if views.tabText(at) == tab and views.isTabVisible(at))
    )
    user.settle()
    return views.currentWidget()


def test_a_click_on_the_map_of_posts_opens_that_cluster(user, demo):
    demo.detect("posts", "some posts", selection=Selection(source="Chirrup"))
    view = explore(user, demo, "some posts", "Map of posts")
    QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=view.place(*view.points[1][0]).toPoint())
    assert user.screen.browser.table.row == 1
    assert not view.grab().isNull()


def test_an_event_shows_where_sources_differ_and_leads_to_its_evidence(user, project):
    details = {
        "evidence": [{"article_id": "b", "field": "text", "start": 21, "end": 26, "slot": "killed"}],
        "disagreements": {"killed": [{"value": 2, "article_ids": ["a"]}, {"value": 3, "article_ids": ["b"]}]},
        "confidence": {"killed": 0.8},
    }
    project.runs.add("e", EVENTS, [Candidate(("a", "b"), {"killed": 3}, 1, details)], {})
    explore(user, project, "e", "List")
    detail = user.screen.browser.detail
    assert user.column(detail.infobox, 1) == ["3   ⚠ sources differ: 2 (1 article), 3 (1 article)"]
    detail.infobox.go(0)
    highlights = detail.pane.reader.extraSelections()
    assert (detail.pane.reader.article.id, highlights[-1].cursor.selectedText()) == ("b", "Leeds")


def test_a_judge_corrects_a_place_from_the_gazetteer(user, at_desk, project):
    project.runs.add("e", EVENTS, [Candidate(("a",), {"place": [["Paris"]], "lat": 48.9, "lon": 2.3})], {})
    at_desk(runs=["e"])
    user.press("L", "End")
    user.type(", Texas")
    user.settle()
    user.press("Return", "Y")
    (answers,) = project.tasks.ballots("t").by_item.values()
    assert (round(answers["Ana"].answer["lon"]), answers["Ana"].answer["place"][-2]) == (-96, ["Texas"])


def test_a_story_gets_an_infobox_whose_entries_open_their_sentences(user, demo):
    explore(user, demo, "stories", "List")
    user.click("Make an infobox")
    page = user.screen.browser.views.currentWidget().page
    entries = demo.runs.candidates(user.screen.source.value.name)
    assert entries[1].fields["phrase"] in page.toPlainText()
    page.anchorClicked.emit(QUrl("#1"))
    assert user.screen.browser.detail.title.text() == entries[1].fields["phrase"]
    assert user.screen.browser.detail.pane.reader.extraSelections()


def test_a_timeframe_is_picked_on_the_histogram_and_its_threshold_slides(user, demo):
    user.open(demo.path)
    user.press("Ctrl+2")
    screen = user.screen
    screen.detector.setCurrentText("Dominant")
    edge = screen.histogram.rect().topRight()
    QTest.mousePress(screen.histogram, Qt.MouseButton.LeftButton, pos=edge - QPoint(4, 0))
    QTest.mouseMove(screen.histogram, edge)
    QTest.mouseRelease(screen.histogram, Qt.MouseButton.LeftButton, pos=edge)
    assert "2026-02" < screen.filters.since.text() < screen.filters.until.text() == "2026-03-15"
    user.click("Run")
    before = user.screen.findings.text()
    user.screen.slider.slider.setFocus()
    user.press("End")
    assert before.startswith("Labelled as the dominant event")
    assert user.screen.findings.text() != before


NEED_A_SCHEME = ("fields", "patterns")


@pytest.mark.parametrize("detector", [name for name in DETECTORS if name not in NEED_A_SCHEME])
def test_every_detectors_run_can_be_explored_judged_and_scored(user, demo, detector, tmp_path):
    run = demo.detect(detector, "new")
    explore(user, demo, "new", "List")
    views = user.screen.browser.views
    for tab in range(views.count()):
        if views.isTabVisible(tab) and views.tabText(tab) != "Map":
            views.setCurrentIndex(tab)
            user.settle()
            assert not user.window.grab().isNull()
    user.click("New task")
    user.press("Return", "Return")
    user.type("Ana")
    user.press("Return", "Return", "Return", *("11" if run.kind.name == "labels" else "YY"))
    assert user.desk.session.answered == min(2, user.desk.session.total)
    demo.golds.build("Review", "judged")
    assert demo.evaluate("new", "judged", resamples=10)["judged"].value > 0
    demo.runs.export("new", tmp_path / "new.jsonl")
    demo.runs.import_file(tmp_path / "new.jsonl", "again")
    assert sorted(demo.runs.candidate_ids("again")) == sorted(demo.runs.candidate_ids("new"))


def test_a_missing_model_comes_with_its_install_button(user, project):
    user.open(project.path)
    user.window.shell.fail(MissingModel("it"))
    table = user.dialog.findChild(LazyTable)
    assert (user.column(table)[table.row], user.dialog.confirm.text()) == ("Italian", "Download and install")
    assert "non-commercial" in user.column(table, 1)[table.row]


@pytest.mark.parametrize(
    "dates",
    [
        ["0001-01-01", "2026-03-01", "9999-12-31"],
        ["0001-01-01T00:00:00+14:00", "0001-01-01T05:00:00", "0001-01-02"],
        ["9999-12-30", "9999-12-31T10:00:00", "9999-12-31T23:59:59-12:00"],
    ],
)
def test_dates_at_the_ends_of_the_calendar_are_drawn(user, empty, dates, tmp_path):
    empty.articles.add(Article(str(at), f"Flood {at}", published=day) for at, day in enumerate(dates))
    point = {"lat": 1.0, "lon": 1.0, "date": dates[0][:10]}
    empty.runs.add("events", EVENTS, [Candidate(("0", "1", "2"), point)], {})
    empty.runs.add("stories", CLUSTERING, [Candidate(("0", "1", "2"))], {})
    assert empty.runs.export("events", tmp_path / "map.kml") == 1
    user.open(empty.path)
    user.press("Ctrl+2")
    user.window.grab()
    user.press("Ctrl+3")
    assert render(user.screen.browser.detail.chart.chart, "png").startswith(b"\x89PNG")
    user.screen.browser.views.setCurrentIndex(1)
    user.settle()
    user.window.grab()
    assert len(user.screen.browser.views.currentWidget().tracks) == 1
    assert empty.articles.count(Selection(since="0001-01-01", until="9999-12-31")) == 3
