"""How quick the detectors are, as whole commands: python tests/benchmarks/detectors.py DATA [DETECTOR]..."""

import sys
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import command

from storyjudge_engine.places.gazetteer import open_gazetteer

# A detector, its articles, further options, and its target. A case that comes twice is cached the second time.
CASES = [
    ("stories", "aggregator-dense", [], "5 s"),
    ("stories", "gun-violence", [], "5 s"),
    ("stories", "aggregator-full", [], "60 s, 2 GB"),
    ("posts", "crisislex", [], "20 s"),
    ("places", "gun-violence", [], None),
    ("events", "gun-violence", [], "45 s, 1.5 GB"),
    ("events", "gun-violence", [], "10 s"),
    ("boundaries", "aggregator-thin", [], None),
    ("named-events", "headlines-rss", [], "9.2 s"),
    ("keyphrases", "duc2001", [], None),
    ("infobox", "allsides-stream", ["--set", "query=Supreme Court"], "15 s"),
    ("infobox", "allsides-stream", ["--set", "query=Supreme Court"], "1 s"),
    ("bursts", "italian-stream", [], "15 s"),
    ("dominant", "aggregator-timeframe", [], None),
    ("sources", "headlines-rss", [], "10 s"),
]


def main(data, folder, chosen):
    open_gazetteer()
    numbers = count()
    for detector, articles, options, target in CASES:
        if detector in chosen or not chosen:
            project = folder / f"{articles}-{detector}.storyjudge"
            again = project.exists()
            if not again:
                command("import", project, data / articles / "articles.jsonl.gz")
            name = f"{detector}, {articles}{', again' * again}"
            command("detect", project, detector, "--name", next(numbers), *options, name=name, target=target)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch), sys.argv[2:])
