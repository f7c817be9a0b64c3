"""Prints samples of infobox entries to label.

python tests/benchmarks/infobox_accuracy.py DATA [SETTING=VALUE]...

An entry belongs if an editor would keep it. A role is right if it is readable, true, and says what the name is or did
in this event.
"""

import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from storyjudge import Project
from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.infobox.settings import INFOBOX
from storyjudge_resources import FOLDER

QUERIES = ("Brexit", "Orlando shooting", "Gorsuch", "tax reform", "Flint water", "Cuba")


def load(path):
    with TemporaryDirectory() as folder, Project(Path(folder) / "p.storyjudge", create=True) as project:
        project.articles.import_files(path)
        return project.articles.select()


def show(name, entries, count):
    print(f"\n{name}: {count} of {len(entries)} entries")
    for at in sorted(Random(0).sample(range(len(entries)), min(count, len(entries)))):
        fields = entries[at].fields
        shown = (fields["subject"][:45], fields["phrase"], ", ".join(fields["aliases"]), fields["type"], fields["role"])
        print(" | ".join(part or "" for part in shown))


def main(data, values):
    articles, context = load(data / "allsides-stream" / "articles.jsonl.gz"), Context()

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
