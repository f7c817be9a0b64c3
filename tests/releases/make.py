"""Makes the files of a released format. Run it with that release installed: python make.py format-N.zip

The files hold a task for every way of judging, with half-done packets. `expected.json` records what the release itself
read from them, before and after it merged the packets. All the answers are made up by this script.
"""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_LZMA, ZipFile

from storyjudge import Project, Selection
from storyjudge_resources import FOLDER

JUDGES = ["Ana", "Ben"]
FLOOD = Selection("flood*")
TASKS = {
    "verdicts": {"runs": ["stories"], "questions": ["Real?", "How big? = 1..3"], "checks": "given", "check_count": 2},
    "labels": {"kind": "labels", "questions": ["Desk? = Home, World"], "selection": FLOOD},
    "forms": {"runs": ["events"]},
    "marking": {"runs": ["places"], "way": "marking", "selection": FLOOD},
    "phrases": {"runs": ["keyphrases"], "selection": FLOOD},
    "grouping": {"way": "grouping", "selection": FLOOD},
}


def work(project, task, judge, turn):
    """Some steps of every sort. The judges differ."""
    if task == "grouping":
        bench = project.tasks.workbench(task, judge)
        ids = [article.id for article in bench.articles()][4 * turn :]
        bench.merge(*ids[: 3 if judge == "Ana" else 2])
        bench.rename(ids[0], f"Group {turn}")
        bench.split(ids[2])
        bench.undo()
        bench.answer(bench.next_pair(), judge == "Ana")
        bench.split(ids[3])
        return
    session = project.tasks.session(task, judge)
    for step in range(3):
        label = "No" if judge == "Ben" and step == 1 else "Yes"
        labels = {"verdicts": [label, "2"], "labels": ["Home" if label == "Yes" else "World"], "marking": []}
        details = {
            "verdicts": {"members": session.item.article_ids[: 2 + step]},
            "forms": {"killed": step + len(judge) * turn, "victims": "Al | Alan; Bo", "missed": [{"type": "fire"}]},
            "marking": {"spans": [{"start": 0, "end": 4 if label == "Yes" else 6, "lat": 53.8, "lon": -1.5}]},
            "phrases": {"keyphrases": ["flood", judge]},
        }
        session.answer(*labels.get(task, [label]), note=f"Note {step}" * (step % 2), **details.get(task, {}))
    session.undo()
    session.skip("Later")


def contents(project, folder):
    """What the project holds, by the documented interface."""

    def exported(export, *name):
        export(*name, folder / "rows.jsonl")
        return [json.loads(line) for line in (folder / "rows.jsonl").read_text(encoding="utf-8").splitlines()]

    found = {"articles": exported(project.articles.export), "found": project.articles.count(FLOOD)}
    for collections in (project.runs, project.golds):
        for one in collections.all():
            found[f"{one.role} {one.reference}"] = exported(collections.export, one.reference)
    for task in project.tasks.all():
        found[f"task {task.name}"] = exported(project.tasks.export_judgments, task.name)
        if task.name == "grouping":
            continue  # Its disputes and agreement are worked out, not stored, and releases may do that better.
        found[f"disputes {task.name}"] = len(project.tasks.disputes(task.name))
        found[f"agreement {task.name}"] = project.agreement(task.name, question=1, resamples=0).table().records()
    return found | {"feeds": [feed.url for feed in project.feeds.all()], "presets": project.presets.all("stories")}


def make(target, scratch):
    files = scratch / "files"
    files.mkdir()
    with Project(scratch / "project.storyjudge", create=True) as project:
        project.articles.import_files(FOLDER / "demo/articles.jsonl")
        project.golds.import_file(FOLDER / "demo/gold-clusters.csv", "given")
        project.feeds.add("https://example.org/feed")
        project.presets.save("stories", "broad", {"breadth": 0.5})
        project.detect("stories", "stories")
        project.detect("events", "events", {"stories": "stories"})
        for detector in ("places", "keyphrases"):
            project.detect(detector, detector, selection=FLOOD)
        project.backups.make().rename(files / "backup.storyjudge")
        for task, plan in TASKS.items():
            project.tasks.create(task, judges=JUDGES, seed=1, **plan)
            for judge in JUDGES:
                work(project, task, judge, 0)
            for path in project.tasks.write_packets(task, files / "packets"):
                with Project(path) as packet:
                    work(packet, task, packet.packet_judge, 1)
            adjudication = project.tasks.adjudication(task, "Chi")
            for dispute in adjudication.disputes[:1]:
                adjudication.side_with(dispute.item.id, "Ana", "A ruling")
            project.golds.build(task, task)
        project.tasks.revise("labels", rename={"Home": "Domestic"}, guidelines="Revised.")
        (scratch / "codes.csv").write_text("item,Ana,Ben\n1,a,a\n2,a,b\n3,b,b\n")
        project.tasks.import_judgments(scratch / "codes.csv", "imported")
        expected = {"before": contents(project, scratch)}
        # As a crash leaves it, with all that the release keeps beside an open project.
        for path in scratch.glob("project.storyjudge*"):
            shutil.copy(path, files / path.name.replace("project", "crashed"))
    shutil.copy(scratch / "project.storyjudge", files)
    with Project(scratch / "project.storyjudge") as project:
        project.tasks.merge(*sorted((files / "packets").iterdir()))
        expected["merged"] = contents(project, scratch)
    (files / "expected.json").write_text(json.dumps(expected), encoding="utf-8")
    with ZipFile(target, "w", ZIP_LZMA) as archive:
        for path in sorted(files.rglob("*.*")):
            archive.write(path, path.relative_to(files))


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        make(Path(sys.argv[1]), Path(temporary))
