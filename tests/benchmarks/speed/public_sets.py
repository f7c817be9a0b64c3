"""Whole commands on the public data sets as they are, each with the target that was set for it."""

import csv
import shutil

from inputs import write_clusters, write_csv
from materials import PROJECT, project_command
from measuring import command, print_heading, print_row, shown

# A set, a command, and its target. A case that comes twice finds its analysis in the project the second time.
CASES = [
    ("headlines-rss", "import P articles.jsonl.gz", "12 s"),
    ("headlines-rss", "detect P named-events --name a", "9.2 s"),
    ("headlines-rss", "detect P sources --name b", "10 s"),
    ("aggregator-dense", "detect P stories --name a", "5 s"),
    ("gun-violence", "detect P stories --name a", "5 s"),
    ("gun-violence", "detect P events --name b", "45 s, 1.5 GB"),
    ("gun-violence", "detect P events --name c", "10 s"),
    ("aggregator-full", "detect P stories --name a", "60 s, 2 GB"),
    ("aggregator-full", "evaluate P tangled gold", "5 s"),
    ("crisislex", "detect P posts --name a", "20 s"),
    ("allsides-stream", 'detect P infobox --name a --set query="Supreme Court"', "15 s"),
    ("allsides-stream", 'detect P infobox --name b --set query="Supreme Court"', "1 s"),
    ("italian-stream", "detect P bursts --name a", "15 s"),
    ("crowd-trec-relevance", "agreement P crowd", "3 s, 500 MB"),
    ("crowd-trec-relevance", "agreement P amounts", "500 MB"),
]


def _set_up(source, folder, words):
    def run(*more):
        command(*more, folder=folder)

    if words.startswith("import"):
        shutil.copy(source / "articles.jsonl.gz", folder)
    elif words.startswith("detect") and not (folder / PROJECT).exists():
        run("import", PROJECT, source / "articles.jsonl.gz")
    elif words.startswith("evaluate"):
        gold = source / "gold-clusters.csv"
        run("gold", "import", PROJECT, gold, "--name", "gold")
        stories = dict(list(csv.reader(gold.read_text().splitlines()))[1:])
        run("runs", "import", PROJECT, write_clusters(folder / "run.csv", stories, 0.2), "--name", "tangled")
    elif words.endswith("crowd"):
        run("judgments", "import", PROJECT, source / "judgments.csv", "--task", "crowd")
    elif words.endswith("amounts"):
        rows = [(item, judge, f"{item + 1 + 0.4 * judge:.1f}") for item in range(2500) for judge in range(2)]
        file = write_csv(folder / "amounts.csv", ("item", "judge", "label"), rows)
        run("judgments", "import", PROJECT, file, "--task", "amounts", "--level", "interval")


def public_sets(data, root):
    print_heading("The public sets, as commands", "Set", "Command", "Time", "Peak MB", "Target")
    shutil.rmtree(root / "sets", ignore_errors=True)
    for name, words, target in CASES:
        (folder := root / "sets" / name).mkdir(parents=True, exist_ok=True)
        _set_up(data / name, folder, words)
        figures = project_command(words, folder)
        print_row(name, f"`{words}`", shown(figures["seconds"]), f"{figures['megabytes']:,.0f}", target)
