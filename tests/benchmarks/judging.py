"""How quick judging is: python tests/benchmarks/judging.py DATA. It opens a window."""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import command, percentile_95, report, timed, varied_articles
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from storyjudge import Candidate, Project
from storyjudge.kinds import CLUSTERING
from storyjudge.store.judgments import JudgmentStore, new_judgment
from storyjudge_app.theme import apply_theme
from storyjudge_app.window import Window


def idle(milliseconds):
    """Unlike QTest.qWait, this lets other threads run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def press_and_paint(window, keys):
    """The time from each key to the end of the painting that it causes."""
    samples = []
    for key in keys:
        idle(70)
        began = time.perf_counter()
        QTest.keyClick(window.windowHandle(), key)
        QApplication.processEvents()
        samples.append(time.perf_counter() - began)
    return samples


def start_judging(window, task):
    window.shell.go("Judge", task=task)
    window.pages.currentWidget().start.click()
    while window.shell.jobs.running:
        idle(50)
    return window.pages.currentWidget().cover


def main(data, folder):
    app = QApplication([])
    apply_theme()
    with Project(folder / "large.storyjudge", create=True) as project:
        project.articles.add(varied_articles(data / "gun-violence/articles.jsonl.gz", 100_000))
        ids = project.articles.ids()
        project.runs.add("run", CLUSTERING, [Candidate(tuple(ids[at : at + 5])) for at in range(0, len(ids), 5)], {})
        with timed("Creating a task of 20,000 stories"):
            project.tasks.create("verdicts", runs=["run"], judges=["Ana"])
        project.tasks.create("grouping", way="grouping", judges=["Ana"], sample="top", size=10_000)
    window = Window()
    window.open_project(project.path)
    window.show()
    QTest.qWaitForWindowActive(window)
    with timed("Starting on that task"):
        desk = start_judging(window, "verdicts")
    samples = press_and_paint(window, [Qt.Key.Key_Y, Qt.Key.Key_N] * 100)
    assert desk.session.answered == 200
    report("Key to next item painted, 100,000 articles, 95th percentile", percentile_95(samples), "16 ms")
    with timed("Preparing the queue, 10,000 full articles"):
        desk = start_judging(window, "grouping")
    samples = press_and_paint(window, [Qt.Key.Key_Y, Qt.Key.Key_Y, Qt.Key.Key_N] * 70)
    assert len(desk.bench.partition.members) == 10_000 - 140
    report("Queue answer to next pair painted, 95th percentile", percentile_95(samples), "50 ms")
    report("Undo in the queue, 95th percentile", percentile_95(press_and_paint(window, [Qt.Key.Key_U] * 20)))
    window.close()
    app.shutdown()

    with Project(folder / "team.storyjudge", create=True) as project:
        project.articles.add(varied_articles(data / "aggregator-dense/articles.jsonl.gz", 15_000))
        ids = project.articles.ids()
        project.runs.add("run", CLUSTERING, [Candidate(tuple(ids[at : at + 3])) for at in range(0, len(ids), 3)], {})
        task = project.tasks.create("team", runs=["run"], judges=list("ABCDEFGH"))
        items = project.tasks.ballots("team").items.values()
        with timed("Writing eight packets of 5,000 items"):
            packets = project.tasks.write_packets("team", folder / "packets")
    for path in packets:
        with Project(path) as packet:
            judge = packet.packet_judge
            answers = {item.id: {"q1": "yes", "members": item.article_ids} for item in items}
            JudgmentStore(packet._store).add(
                [
                    new_judgment(task, id_, judge, "answered", answer, origin="shuffled")
                    for id_, answer in answers.items()
                ]
            )
    command("merge", project.path, *packets, name="merge, eight packets of 5,000 judgments", target="2 s")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
