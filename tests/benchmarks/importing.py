"""How quick importing is, as whole commands: python tests/benchmarks/importing.py DATA."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import command, varied_articles


def main(data, folder):
    for count, target in ((10_000, "1.9 s"), (100_000, None)):
        with (folder / "full.jsonl").open("w", encoding="utf-8") as file:
            for article in varied_articles(data / "gun-violence/articles.jsonl.gz", count):
                print(json.dumps(dict(list(article._asdict().items())[:-1])), file=file)
        command(
            "import",
            folder / f"{count}.storyjudge",
            folder / "full.jsonl",
            name=f"import, {count:,} full articles",
            target=target,
        )
    for name, size, target in (("india", "73,804", None), ("rss", "276,425", "12 s")):
        file = data / f"headlines-{name}/articles.jsonl.gz"
        command("import", folder / f"{name}.storyjudge", file, name=f"import, {size} headlines", target=target)
    command("import", folder / "rss.storyjudge", file, name="import, the same again")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
