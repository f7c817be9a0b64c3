"""Times an infobox over 500 articles, cold and cached, and prints a sample of entries to label.

python tests/benchmarks/infobox_accuracy.py DATA [SETTING=VALUE]...
"""

import sys
import time
from contextlib import contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from harness import report

from storyjudge import Project
from storyjudge_engine.contract import Context
from storyjudge_engine.infoboxes.settings import INFOBOX
from storyjudge_resources import FOLDER

QUERIES = ("Brexit", "Orlando shooting", "Gorsuch", "tax reform", "Flint water", "Cuba")


def load(path):
    with TemporaryDirectory() as folder, Project(Path(folder) / "p.storyjudge", create=True) as project:
        project.articles.import_files(path)
        return project.articles.select()


@contextmanager
def timed(name, target):
    began, cpu = time.perf_counter(), time.process_time()
    yield
    report(f"{name} (CPU {time.process_time() - cpu:.2f} s)", time.perf_counter() - began, target)


def show(name, entries, count):
    print(f"\n{name}: {count} of {len(entries)} entries")
    for at in sorted(Random(0).sample(range(len(entries)), min(count, len(entries)))):
        fields = entries[at].fields
        shown = (fields["subject"][:45], fields["phrase"], ", ".join(fields["aliases"]), fields["type"], fields["role"])
        print(" | ".join(part or "" for part in shown))


def main(data, values):
    articles, context = load(data / "allsides-stream" / "articles.jsonl.gz"), Context()
    speed = INFOBOX.configure({"query": "Trump"})
    with timed("An infobox over 500 whole articles, cold", "15 s"):
        INFOBOX.detect(articles, speed, context)
    with timed("The same from the project's cache", "1 s"):
        INFOBOX.detect(articles, speed, Context(shelf=context.shelf))

    def entries(**more):
        return INFOBOX.detect(articles, INFOBOX.configure(values | more), context)

    show("Queries on allsides-stream", [entry for query in QUERIES for entry in entries(query=query)], 50)
    # The first thirty stories were read while the rules were written.
    stories = entries(count=40)
    later = list(context.findings["subjects"])[30:]
    show("Stories 31 to 40 of allsides-stream", [one for one in stories if one.fields["subject"] in later], 50)
    demo = INFOBOX.detect(load(FOLDER / "demo" / "articles.jsonl"), INFOBOX.configure(values))
    show("The demo's top stories", demo, 50)


if __name__ == "__main__":
    main(Path(sys.argv[1]), dict(setting.split("=", 1) for setting in sys.argv[2:]))
