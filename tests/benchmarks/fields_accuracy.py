"""The cross-validated accuracy of `fields` on public labels. Usage: python tests/benchmarks/fields_accuracy.py DATA"""

import csv
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from storyjudge import Project, Scheme

SETS = {
    "glocon-protests": "gold-labels.csv",
    "wikipedia-crisis": "gold-labels.csv",
    "event-types": "training-events.jsonl",
    "satp": "gold-events.jsonl",
}


def labels_in(path):
    with path.open(encoding="utf-8") as file:
        if path.suffix == ".csv":
            return {row["item"]: row["label"] for row in csv.DictReader(file)}
        return {row["article_ids"][0]: row["type"] for row in map(json.loads, file) if row.get("type")}


def main(data):
    print("| Set | Articles | Labels | Right | Macro F1 | The commonest label alone | Seconds |\n" + "|---" * 7 + "|")
    for name, file in SETS.items():
        labels = labels_in(data / name / file)
        field = {"name": "label", "type": "choice", "labels": sorted(set(labels.values()))}
        with TemporaryDirectory() as folder, Project(Path(folder, "p.storyjudge"), create=True) as project:
            project.articles.import_files(data / name / "articles.jsonl.gz")
            project.schemes.add(Scheme.from_data({"name": "s", "unit": "article", "field": [field]}))
            gold = Path(folder, "gold.jsonl")
            gold.write_text(
                "".join(json.dumps({"article_id": id_, "label": one}) + "\n" for id_, one in labels.items())
            )
            project.golds.import_file(gold, "gold")
            made = project.detect("fields", "run").provenance
            found, f1 = (
                made.findings["accuracy"]["label"],
                project.evaluate("run", "gold", resamples=0)["label_macro_f1"],
            )
            cells = name, f"{found['n']:,}", len(field["labels"]), found["right"], f1, found["commonest"], made.seconds
            print(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
