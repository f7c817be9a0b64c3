"""Times everything, and prints the tables of docs/performance.md. Without a screen, start it with xvfb-run."""

import os
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import archive
import growth
import versus
from features import FEATURES
from meanwhile import meanwhile
from public_sets import public_sets
from reading import reading
from register import register

from storyjudge_engine.places.gazetteer import open_gazetteer

PARTS = {
    "start-up": archive.start_up,
    "million": archive.million,
    "sliding": archive.sliding,
    "reading": reading,
    "register": register,
    "sets": public_sets,
    "features": growth.features,
    "commands": growth.commands,
    "heavy": growth.heavy,
    "newswire": archive.newswire,
    "archive": archive.archive,
    "meanwhile": meanwhile,
}


def main():
    names = [*PARTS, "peers", *dict.fromkeys(name.partition(",")[0] for name in FEATURES)]
    parser = ArgumentParser(prog="python tests/benchmarks/speed", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public data sets")
    parser.add_argument("--only", nargs="+", choices=names, metavar="NAME", help=f"some of: {', '.join(names)}")
    parser.add_argument("--inputs", type=Path, help="a folder in which to keep the inputs for the next time")
    parser.add_argument("--peers", type=Path, nargs="+", metavar="PYTHON", help="those with the packages in peers.txt")
    parser.add_argument("--label-studio", type=Path, metavar="COMMAND", help="Label Studio's command")
    asked = parser.parse_args()
    open_gazetteer()
    with TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = scratch  # The window's preferences.
        data, root, only = (
            asked.data.absolute(),
            (asked.inputs or Path(scratch)).absolute(),
            asked.only or [*PARTS, "peers"],
        )
        root.mkdir(exist_ok=True)
        for name, part in PARTS.items():
            if name in only:
                part(data, root)
        if chosen := set(only) - {*PARTS, "peers"}:
            growth.features(data, root, chosen)
        if "peers" in only and (asked.peers or asked.label_studio):
            versus.compare(data, root, asked.peers, asked.label_studio)


main()
