"""How quick the figures are, as whole commands: python tests/benchmarks/figures.py DATA."""

import csv
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from harness import command


def write_csv(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def main(data, folder):
    project, random = folder / "p.storyjudge", Random(0)
    command("--help", name="--help", target="0.3 s")
    demo = folder / "demo.storyjudge"
    command("demo", demo, "--no-window", name="demo")
    command("agreement", demo, "Demo stories", name="agreement, the demo", target="1 s")
    command("evaluate", demo, "stories", "model-labelled", name="evaluate, the demo", target="1 s")
    command("report", demo, folder / "report.html", name="report, the demo")

    crowd = data / "crowd-trec-relevance/judgments.csv"
    command("judgments", "import", project, crowd, "--task", "crowd", name="judgments import, 88,385 by 762 judges")
    command("agreement", project, "crowd", "--json", name="agreement, the same", target="3 s, 500 MB")
    command("gold", "build", project, "crowd", "--name", "crowd", name="gold build, the same")
    amounts = [(item, judge, f"{item + 1 + 0.4 * judge:.1f}") for item in range(2500) for judge in range(2)]
    file = write_csv(folder / "amounts.csv", [("item", "judge", "label"), *amounts])
    for level in ("interval", "ordinal", "ratio"):
        command("judgments", "import", project, file, "--task", level, "--level", level)
        command("agreement", project, level, name=f"agreement, {level}, 5,000 distinct values", target="500 MB")

    gold = data / "aggregator-full/gold-clusters.csv"
    header, *rows = csv.reader(gold.read_text().splitlines())
    command("gold", "import", project, gold, "--name", "gold", name="gold import, 175,604 articles")
    for name, noise in (("close", 0.05), ("far", 0.2)):
        # Each story is cut in three, and strays tie the pieces into one tangle: the hard case for CEAF.
        run = [
            (id_, f"{random.choice(rows)[1] if random.random() < noise else story}{random.randrange(3)}")
            for id_, story in rows
        ]
        command("runs", "import", project, write_csv(folder / "run.csv", [header, *run]), "--name", name)
    command("evaluate", project, "far", "gold", "--json", name="evaluate, every measure, the same", target="5 s")
    command("compare", project, "close", "far", "--gold", "gold", name="compare, two runs, the same")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
