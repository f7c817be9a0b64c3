"""The list, its filters, the chart of tolls and the map, as Explore and the Register share them."""

import json
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from storyjudge import Article, Candidate
from storyjudge.kinds import EVENTS
from storyjudge_app.explore.time_axis import time_ticks

LEFT = Qt.MouseButton.LeftButton
LEEDS = {"place": [["Leeds"], ["United Kingdom"]], "lat": 53.7965, "lon": -1.5478}
FRANCE = {"place": [["France"]], "lat": 46.5, "lon": 2.5}


def event(number, articles="abc", status="proposed", details=(), **fields):
    return Candidate(tuple(articles), fields, None, {"id": f"E{number}", "status": status, **dict(details)})


@pytest.fixture
def browse(user, project):
    def show(events):
        project.runs.add("e", EVENTS, events)
        user.open(project.path)
        user.window.shell.go("Explore", run="e")
        user.settle()
        return user.screen.browser

    return show


def open_tab(user, browser, title):
    browser.views.setCurrentIndex(next(at for at in range(9) if browser.views.tabText(at) == title))
    user.settle()
    return browser.views.currentWidget()


def click_heading(user, table, name):
    header, at = table.horizontalHeader(), [column.name for column in table.columns].index(name)
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(at) + 12, 8))
    user.settle()


def test_headings_sort_and_the_timeline_shares_the_filter(user, browse):
    browser = browse(
        [
            event(1, "abc", type="tropical storm", killed=2, details={"confidence": {"killed": 0.3}}),
            event(2, "de", type="shooting", killed=None),
            event(3, "fgh", type="flood", killed=10),
            event(4, "ijk", "rejected", type="flood"),
        ]
    )
    table = browser.table
    assert (user.screen.count.text(), user.column(table, 5)) == ("3 of 4 events", ["2?", "", "10"])
    for expected in (["E3", "E1", "E2"], ["E1", "E3", "E2"], ["E1", "E2", "E3"]):
        click_heading(user, table, "killed")
        assert user.column(table) == expected
    browser.filters.type.setFocus()
    user.type("nat")
    assert [track.title[:5] for track in open_tab(user, browser, "Timeline").tracks] == ["Flood", "Strik"]
    user.click("Clear")
    assert len(browser.views.currentWidget().tracks) == 3


def test_a_half_typed_day_is_explained_and_leaves_the_list(user, browse):
    browser = browse([event(1, date="2026-03-01"), event(2, date="2026-03-09")])
    browser.filters.since.setFocus()
    user.type("2026-03-0")
    user.qtbot.waitUntil(browser.problem.isVisible)
    user.settle()
    assert len(browser.shown) == 2
    user.type("5")
    user.qtbot.waitUntil(lambda: user.column(browser.table) == ["E2"])
    assert not browser.problem.isVisible()


def test_stories_have_no_filter_that_is_about_events(user, browse):
    filters = browse([event(1, type="flood", **LEEDS)]).filters
    filters.country.choose("United Kingdom")
    user.window.shell.go("Explore", run="run")
    user.settle()
    assert [part.isVisible() for part in (filters.since, filters.type, filters.country, filters.toll)] == [1, 0, 0, 0]
    assert len(user.screen.browser.shown) == 5


def test_no_cell_is_cut_short(user, browse, project):
    project.articles.add([Article("long", "A very long headline about a storm that goes on " * 3)])
    place = [["Villefranche-sur-Saône"], ["Saint Vincent and the Grenadines"]]
    table = browse([event(n) for n in range(80)] + [event(99, ["long"], type="tropical storm", place=place)]).table
    table.setFocus()
    user.press("End")
    for at in range(len(table.columns)):
        index = table.rows.index(80, at)
        box = table.visualRect(index)
        needed = table.fontMetrics().boundingRect(box.adjusted(6, 0, -6, 0), Qt.TextFlag.TextWordWrap, index.data())
        assert (needed.width() <= box.width(), needed.height() <= box.height()) == (True, True)
        assert box.bottom() <= table.viewport().height()


def test_an_edit_keeps_the_sort_the_selection_and_the_place(user, browse, project):
    events = [event(number, killed=number) for number in range(200)]
    browser = browse(events)
    click_heading(user, browser.table, "killed")
    browser.go_to("E100")
    browser.table.setFocus()
    user.press("Shift+Down")
    top = browser.table.verticalScrollBar().value()

    def edit(number, **details):
        events[number] = replace(events[number], details={**events[number].details, **details})
        browser.show_candidates(project.explorer(EVENTS), list(events))
        assert not browser.is_ready
        user.settle()

    edit(99, status="accepted", checked_by="Ana", set_by={"killed": "Ana"}, parent="E3")
    assert [one.details["id"] for one in browser.selected()] == ["E100", "E99"]
    assert browser.table.verticalScrollBar().value() == top > 0
    assert browser.detail.about.text().startswith("E99, accepted by Ana")
    assert (user.column(browser.detail.infobox, 1), user.column(browser.detail.infobox, 2)[0]) == (
        ["99", "E3"],
        "by Ana",
    )
    browser.table.go(browser.table.row + 1)
    edit(98, status="rejected")
    assert [one.details["id"] for one in browser.selected()] == [browser.current.details["id"]] == ["E97"]
    browser.go_to("E98")
    user.settle()
    assert (browser.current.details["id"], browser.filter.status) == ("E98", "all")
    browser.detail.pane.list.setFocus()
    user.press("Shift+Down")
    assert browser.selected_articles() == ["a", "b"]


def test_each_figure_of_a_toll_opens_its_sentence(user, browse, project):
    texts = {"x": "Rain fell. Two people died. More soon.", "y": "It is over. In all, nine died.", "z": "Ten died."}
    days = {"x": "2026-03-01", "y": "2026-03-04", "z": None}
    project.articles.add(Article(id_, "Flood", text, days[id_], f"<b>{id_}") for id_, text in texts.items())
    figures = [
        {"value": value, "article_id": id_, "field": "text", "start": start, "end": start + 3}
        for value, id_, start in ((2, "x", 11), (9, "y", 20), (10, "z", 0))
    ]
    detail = browse([event(1, "xyz", killed=9, details={"reported": {"killed": figures}})]).detail
    plot, reader = detail.tolls.plot, detail.pane.reader

    def opened():
        highlights = reader.extraSelections()
        return highlights[-1].cursor.selectedText()

    QTest.mouseClick(plot, LEFT, pos=plot.places()[1].toPoint())
    assert opened() == "In all, nine died."
    user.press("Left")
    assert opened() == "Two people died."
    user.press("End")
    assert opened() == "Ten died."
    assert not plot.grab().isNull()


@pytest.mark.parametrize("days", [0, 0.001, 0.2, 3, 21, 400, 20_000])
def test_an_axis_of_any_length_has_a_few_ticks_inside_it(days):
    start = 1.7e9 + 77
    ticks = time_ticks(start, start + days * 86400, 6)
    assert 1 <= len({text for _, text in ticks}) == len(ticks) <= 7
    assert all(start <= time <= start + days * 86400 for time, _ in ticks)


@pytest.mark.qt_log_level_fail("CRITICAL")
def test_the_map_clusters_spreads_filters_and_opens_what_is_clicked(user, browse):
    pytest.importorskip("PySide6.QtWebEngineWidgets", exc_type=ImportError)
    events = [event(number, "a", type="flood", **LEEDS) for number in range(12)]
    browser = browse([*events, event(12, "d", type="<b>fire", **FRANCE)])
    view = open_tab(user, browser, "Map")

    def page_says(script):
        answers = []
        view.web.page().runJavaScript(f"JSON.stringify(({script}) ?? null)", 0, answers.append)
        user.qtbot.waitUntil(lambda: bool(answers), timeout=30_000)
        return json.loads(answers[0] or "null")

    def marks():
        return sorted(page_says("window.drawnMarks?.().map(m => [m.members.length, m.level ?? '', m.x, m.y])") or [])

    def click(mark):
        the_map = "Object.values(window).find(x => x instanceof L.Map)"
        page_says(f"!{the_map}.fire('click', {{containerPoint: L.point({mark[2]}, {mark[3]})}})")

    user.qtbot.waitUntil(lambda: len(marks()) == 2, timeout=60_000)
    country, crowd = marks()
    assert (country[:2], crowd[0]) == ([1, "country"], 12)
    assert "<b>fire (1)" in page_says("document.querySelector('details').textContent")
    click(crowd)
    assert len({tuple(mark[2:]) for mark in marks() if mark[:2] == [1, "town"]}) == 12
    click(country)
    user.qtbot.waitUntil(lambda: browser.current.details["id"] == "E12")
    browser.filters.country.choose("France")
    user.qtbot.waitUntil(lambda: [mark[:2] for mark in marks()] == [[1, "country"]], timeout=30_000)
