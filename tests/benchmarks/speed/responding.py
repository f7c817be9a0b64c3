"""Visits to the window in which each step must feel immediate. Each returns the seconds of its steps, by name."""

import time

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from user import idle


def browsing(user):
    screen = user.screen
    filters, header = screen.filters, screen.table.horizontalHeader()
    up, down = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder

    def until():
        filters.until.setText("2023-06-30")
        user.search(filters, "")

    steps = {
        "Sort by headline": lambda: header.setSortIndicator(0, up),
        "Sort by source": lambda: header.setSortIndicator(2, up),
        "Sort by date": lambda: header.setSortIndicator(1, down),
        "Search for a rare word": lambda: user.search(filters, "earthquake"),
        "Search for “the”": lambda: user.search(filters, "the"),
        "Filter by days": until,
        "Filter by source": lambda: filters.source.setCurrentText("bbc.co.uk"),
    }
    found = {name: user.timed(step)["seconds"] for name, step in steps.items()}
    idle(1500)
    screens = ("Detect", "Explore", "Judge", "Agreement", "Gold", "Evaluate", "Articles")
    slowest = max((user.timed(lambda name=name: user.go(name))["seconds"], name) for name in screens)
    found[f"Switch screen, the slowest of seven ({slowest[1]})"] = slowest[0]
    filters.until.clear()
    filters.source.setCurrentIndex(0)
    header.setSortIndicator(0, down)
    found["Jump to the last row, sorted by headline"] = user.timed(lambda: screen.table.go(10**9))["seconds"]
    return {"steps": found}


def _start_judging(user, task):
    user.window.activateWindow()
    QTest.qWaitForWindowActive(user.window)
    screen = user.go("Judge", task=task)
    return user.timed(screen.start.click), screen.cover


def _percentile_95(user, keys):
    """Of the time from each key to the end of the painting that it causes."""
    samples = []
    for key in keys:
        idle(70)
        began = time.perf_counter()
        QTest.keyClick(user.window.windowHandle(), key)
        QApplication.processEvents()
        samples.append(time.perf_counter() - began)
    return sorted(samples)[int(len(samples) * 0.95)]


def verdicts(user):
    starting, desk = _start_judging(user, "verdicts")
    key = _percentile_95(user, [Qt.Key.Key_Y, Qt.Key.Key_N] * 100)
    assert desk.session.answered == 200
    return {
        "steps": {
            "Start judging its stories": starting["seconds"],
            "Key to next item painted and saved, 95th percentile": key,
        }
    }


def queue(user):
    return _start_judging(user, "grouping")[0]


def grouping(user):
    starting, desk = _start_judging(user, "grouping")
    groups = len(desk.bench.partition.members)
    answer = _percentile_95(user, [Qt.Key.Key_Y, Qt.Key.Key_Y, Qt.Key.Key_N] * 70)
    assert len(desk.bench.partition.members) == groups - 140
    undo = _percentile_95(user, [Qt.Key.Key_U] * 20)
    return {
        "steps": {
            "Prepare the queue of 10,000": starting["seconds"],
            "Longest freeze meanwhile": starting["freeze"],
            "Answer in that queue, 95th percentile": answer,
            "Undo there, 95th percentile": undo,
        }
    }


def _wait_for_map(view):
    """Until its page has run all that it was sent."""
    answers = []
    while not any(answers):
        if view.web:
            view.web.page().runJavaScript("window.drawnMarks?.().length", 0, answers.append)
        idle(5)


def mapping(user):
    from storyjudge_app.explore.geo_map import GeoMap

    screen = user.go("Explore", run="events")
    view = screen.findChild(GeoMap)

    def open_map():
        screen.browser.views.setCurrentWidget(view)
        _wait_for_map(view)

    return {"steps": {"Open the map of its events": user.timed(open_map)["seconds"]}}


def sorting_and_filtering(user):
    from reading import FILTERS

    opening = user.timed(lambda: user.go("Explore", run="events"))
    browser = user.screen.browser
    bar, table, began = browser.filters, browser.table, time.perf_counter()
    while browser.is_preparing:
        idle(20)
    found = {"Open it": opening["seconds"], "Then read its headlines, in spare moments": time.perf_counter() - began}
    for at, column in enumerate(table.columns):
        found[f"Sort by {column.label}"] = user.timed(lambda at=at: table.sort_by(at))["seconds"]
    table.sort_by([column.name for column in table.columns].index("killed"))

    def days():
        bar.since.setText(FILTERS["days"]["since"])
        bar.until.setText(FILTERS["days"]["until"])
        user.search(bar, "")

    def toll():
        bar.least.setValue(FILTERS["toll"]["toll"])
        bar.toll.choose(("killed", True))

    filters = {
        "days": days,
        "a wide type": lambda: bar.type.choose(FILTERS["a wide type"]["type"]),
        "country": lambda: bar.country.choose(FILTERS["country"]["country"]),
        "toll": toll,
        "status": lambda: bar.status.choose("all"),
        "a search for “the”": lambda: user.search(bar, "the"),
    }
    events, explorer = user.window.shell.project.runs.candidates("events"), user.window.shell.project.explorer
    tabs = {}
    for tab in filter(browser.views.isTabVisible, range(browser.views.count())):
        browser.views.setCurrentIndex(tab)
        title = browser.views.tabText(tab)
        steps = tabs[title] = {} if tab else found

        def timed(step, title=title):
            def and_draw():
                step()
                if title == "Map":
                    user.settle()
                    _wait_for_map(browser.views.currentWidget())

            return user.timed(and_draw)["seconds"]

        timed(lambda: None)
        for name, step in filters.items():
            steps[f"Filter by {name}"] = timed(step)
            assert 0 < len(browser.shown) != len(events) * (name != "status")
            steps["Clear a filter, the slowest"] = max(
                timed(bar.reset.click), steps.get("Clear a filter, the slowest", 0)
            )
        kind = user.screen.source.value.kind
        steps["List them again after an edit"] = timed(
            lambda kind=kind: browser.show_candidates(explorer(kind), list(events))
        )
    return {"tabs": tabs}


def sliding(user):
    slider = user.go("Explore", run="stories").slider.slider
    moves = {"Move the breadth slider": 10, "Move it again": 30}
    return {"steps": {name: user.timed(lambda to=to: slider.setValue(to))["seconds"] for name, to in moves.items()}}
