"""Start-up, and the largest projects that a laptop should manage."""

import shutil
from itertools import chain
from statistics import median

from inputs import write_articles
from materials import PROJECT, corpus, prepare
from measuring import command, inside, print_heading, print_row, shown

from storyjudge import Project


def _heading(title):
    print_heading(title, "Step", "Time", "Peak MB")


def _report(name, figures):
    print_row(name, shown(figures["seconds"]), f"{figures['megabytes']:,.0f}")


def _visit(name, folder):
    figures = inside("responding", name, folder)
    for step, seconds in figures["steps"].items():
        print_row(step, shown(seconds), "")
    return figures


def _fresh(root, name, rows):
    """A folder with only the articles."""
    folder, file = root / name, root / f"{name}.jsonl"
    if not file.exists():
        write_articles(root / "draft.jsonl", rows())
        (root / "draft.jsonl").rename(file)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder, file


def start_up(data, root):
    _heading("Small commands, the median of five")
    demo = root / "demo.storyjudge"
    command("demo", demo, "--no-window")
    for name, words in {
        "`--help`": ["--help"],
        "`agreement`, on the demo": ["agreement", demo, "Demo stories"],
        "`evaluate`, on the demo": ["evaluate", demo, "stories", "model-labelled"],
    }.items():
        _report(name, sorted((command(*words) for _ in range(5)), key=lambda one: one["seconds"])[2])


def million(data, root):
    _heading("The window, with 1,000,000 headlines, the median of three visits")
    visits = [inside("responding", "browsing", prepare(data, root, "feeds", 1_000_000)) for _ in range(3)]
    ready = median(visit["ready"] - visit["began"] for visit in visits)
    _report("From the command to the first rows painted", visits[0] | {"seconds": ready})
    for steps in zip(*(visit["steps"].items() for visit in visits), strict=True):
        name, seconds = sorted(steps, key=lambda step: step[1])[1]
        print_row(name, shown(seconds), "")


def sliding(data, root):
    _heading("Explore, with 10,000 headlines")
    folder = shutil.copytree(prepare(data, root, "headlines", 10_000), root / "sliding", dirs_exist_ok=True)
    command("detect", PROJECT, "stories", "--name", "stories", folder=folder)
    _visit("sliding", folder)


def newswire(data, root):
    def rows():
        shares = {"allsides-stream": 90_000, "gun-violence": 10_000}
        return chain(*(corpus(data / name).rows(count, day="2024-03-05") for name, count in shares.items()))

    _heading("A newswire's day: 100,000 full articles, a tenth of them about shootings")
    folder, file = _fresh(root, "newswire", rows)
    for words in (["import", file], ["detect", "stories"], ["detect", "events", "--set", "stories=stories"]):
        named = ["--name", words[1]] * (words[0] == "detect")
        _report(f"`{words[bool(named)]}`", command(words[0], PROJECT, *words[1:], *named, folder=folder))
    with Project(folder / PROJECT) as project:
        project.tasks.create("verdicts", runs=["stories"], judges=["Ana"], seed=0)
        project.tasks.create("grouping", way="grouping", judges=["Ana"], sample="top", size=10_000, seed=0)
    for visit in ("verdicts", "grouping", "mapping"):
        _visit(visit, folder)


def archive(data, root):
    _heading("An archive: 6,500,000 headlines")
    folder, file = _fresh(root, "archive", lambda: corpus(data / "headlines-rss").rows(6_500_000))
    _report("`import`", command("import", PROJECT, file, folder=folder))
    _report("`named-events`", command("detect", PROJECT, "named-events", "--name", "run", folder=folder))
    shutil.rmtree(folder)
