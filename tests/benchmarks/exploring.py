"""How quick Explore's map and slider are: python tests/benchmarks/exploring.py DATA. It opens a window."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import timed
from judging import idle
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from storyjudge import Project
from storyjudge_app.explore.geo_map import GeoMap
from storyjudge_app.theme import apply_theme
from storyjudge_app.window import Window
from storyjudge_engine.places.gazetteer import open_gazetteer


def settle(window):
    idle(1)
    while window.shell.jobs.running:
        idle(2)


def main(data, folder):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    app = QApplication([])
    apply_theme()
    open_gazetteer()
    with Project(folder / "p.storyjudge", create=True) as project:
        project.articles.import_files(data / "aggregator-dense/articles.jsonl.gz")
        project.detect("stories", "stories")
        project.articles.import_files(data / "satp/articles.jsonl.gz")
        project.runs.import_file(data / "satp/gold-events.jsonl", "events")
    window = Window()
    window.open_project(project.path)
    window.show()
    window.shell.go("Explore", run="events")
    settle(window)
    screen, marks = window.pages.currentWidget(), []
    view = screen.findChild(GeoMap)
    with timed("The map of 5,118 events, from its tab to its marks, the first time", "2 s"):
        screen.views.setCurrentWidget(view)
        while not any(marks):
            idle(20)
            view.web.page().runJavaScript("document.querySelector('summary')?.textContent", 0, marks.append)
    print("   ", next(filter(None, marks)))
    window.shell.go("Explore", run="stories")
    settle(window)
    for name, value in (("first", 10), ("next", 30)):
        with timed(f"The breadth slider, 11,060 headlines, {name} move"):
            screen.slider.slider.setValue(value)
            settle(window)
    window.close()
    app.shutdown()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
