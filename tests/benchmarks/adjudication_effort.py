"""How many pair questions settle three groupings. Usage: python tests/benchmarks/adjudication_effort.py DATA SET...

The judges are the set's own stories, and two runs of `stories`. The adjudicator answers from the set's stories.
"""

import csv
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from storyjudge import Project

STEPS = (0, 25, 100, 400)


def measure(project, folder, data):
    project.articles.import_files(data / "articles.jsonl.gz")
    project.golds.import_file(data / "gold-clusters.csv", "given")
    project.runs.import_file(data / "gold-clusters.csv", "given")
    for name, breadth in (("narrow", -0.3), ("broad", 0.4)):
        project.detect("stories", name, {"breadth": breadth})
    project.tasks.create("t", way="grouping")
    with (folder / "groups.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["item", "judge", "label"])
        for judge in ("given", "narrow", "broad"):
            for at, story in enumerate(project.runs.candidates(judge)):
                rows.writerows((article, judge, at) for article in story.article_ids)
    project.tasks.import_judgments(folder / "groups.csv", "t")
    truth = {article: at for at, story in enumerate(project.golds.candidates("given")) for article in story.article_ids}

    def quality():
        project.golds.build("t", "built")
        return f"{project.evaluate('given', 'built', resamples=0)['bcubed']['f1'].value:.3f}"

    work, seconds, cells = project.tasks.adjudication("t", "Chi"), [], []
    while disputes := work.open_disputes():
        if len(seconds) in STEPS:
            cells.append(f"{len(seconds)}: {quality()}")
        one, other = disputes[0].item.article_ids
        began = time.perf_counter()
        work.rule(disputes[0], {"groups": [[one, other]] if truth[one] == truth[other] else [[one], [other]]})
        seconds.append(time.perf_counter() - began)
    print(f"{data.name}, {len(truth):,} articles. B-cubed F1 of the gold after so many questions:")
    print(f"  {', '.join(cells)}, all {len(seconds):,}: {quality()}. A ruling takes {median(seconds) * 1000:.0f} ms.")


if __name__ == "__main__":
    for name in sys.argv[2:]:
        with TemporaryDirectory() as scratch, Project(Path(scratch, "p.storyjudge"), create=True) as project:
            measure(project, Path(scratch), Path(sys.argv[1], name))
