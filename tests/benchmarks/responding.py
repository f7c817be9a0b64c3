"""Whether the window keeps up: python tests/benchmarks/responding.py DATA. It opens a window."""

import gc
import sys
import time
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from detectors import CASES
from exploring import settle
from harness import report, timed, varied_articles
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from storyjudge import Project, Selection
from storyjudge_app.theme import apply_theme
from storyjudge_app.window import Window
from storyjudge_engine.places.gazetteer import open_gazetteer


def browse(data, folder):
    with Project(folder / "million.storyjudge", create=True) as project:
        project.articles.add(varied_articles(data / "headlines-rss/articles.jsonl.gz", 1_000_000))
        project.articles.count(Selection("index"))
    with timed("Opening 1,000,000 headlines, after Python has started"):
        window = Window()
        window.open_project(project.path)
        window.show()
        settle(window)
    screen = window.pages.currentWidget()
    filters, header = screen.filters, screen.table.horizontalHeader()

    def search(text):
        filters.search.setText(text)
        filters.changed.emit()

    steps = {
        "Sorting by headline": lambda: header.setSortIndicator(0, Qt.SortOrder.AscendingOrder),
        "Sorting by source": lambda: header.setSortIndicator(2, Qt.SortOrder.AscendingOrder),
        "Sorting by date": lambda: header.setSortIndicator(1, Qt.SortOrder.DescendingOrder),
        "Searching for a rare word": lambda: search("earthquake"),
        "Searching for a common word": lambda: search("the"),
        "Switching to Detect": lambda: window.shell.go("Detect"),
    }
    for name, step in steps.items():
        with timed(name, "200 ms"):
            step()
            settle(window)
    window.close()


def during_job(path, detector, values, case):
    """The longest gap between the window's heartbeats, and between the job's chances to notice Cancel."""
    window, beats, checks = Window(), [], []
    window.open_project(path)
    window.show()
    settle(window)
    heart = QTimer(interval=5)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    heart.start()

    def work(project, progress):
        def watched(stage, *counts):
            checks.append((time.perf_counter(), stage))
            progress(stage, *counts)

        watched("Starting")
        project.detect(detector, "run", values, progress=watched)
        watched("Done")

    window.shell.read(window, work, lambda _: None, title=detector, lane="work")
    settle(window)
    heart.stop()
    report(f"{case}: longest freeze", max(after - before for before, after in pairwise(beats)), "100 ms")
    wait, stage = max((after - before, stage) for (before, stage), (after, _) in pairwise(checks))
    report(f"{case}: longest wait for Cancel", wait, f"1 s ({stage})")
    window.close()


def main(data, folder, chosen):
    app = QApplication([])
    apply_theme()
    gc.disable()  # As the app does.
    sys.setswitchinterval(0.001)
    open_gazetteer()
    if not chosen or "browsing" in chosen:
        browse(data, folder)
    for detector, articles, options, _ in CASES:
        path = folder / f"{articles}-{detector}.storyjudge"
        if (not chosen or detector in chosen) and not path.exists():
            with Project(path, create=True) as project:
                project.articles.import_files(data / articles / "articles.jsonl.gz")
            during_job(path, detector, dict(pair.split("=") for pair in options[1::2]), f"{detector}, {articles}")
            gc.collect()
    app.shutdown()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch), sys.argv[2:])
