"""How often aligning events by place, time and type gives the pairs that their articles give.

python tests/benchmarks/reference_alignment.py DATA [PROJECTS]

Each gold loses its article ids, and is imported as reference data. PROJECTS is a folder in which to keep the runs.
"""

import csv
import gzip
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from storyjudge import Project, Tolerances
from storyjudge.kinds.events import EVENTS

CASES = {"stories": "none", "only_current": False}
SETS = {
    "incidents-wire": {},
    "incidents-french": {},
    "incidents-politics": {},
    "gun-violence": {},
    "aid-workers": CASES,
    "satp": CASES,
}
LATEST_CASES = 1200
TRIED = [
    Tolerances(),
    Tolerances(types="same"),
    Tolerances(types="any"),
    Tolerances(km=25),
    Tolerances(days=2),
    Tolerances(100, 3),
]


def first(value):
    return (value[0] if value else None) if isinstance(value, list) else value


def reference_row(number, event, published):
    place = event.get("place") or []
    names = place.split(", ") if isinstance(place, str) else [spellings[0] for spellings in place]
    return {
        "id": number,
        "date": first(event.get("date")) or published,  # A case's summary is dated by its incident.
        "type": first(event.get("type")),
        "place": "; ".join(names),
        "lat": event.get("lat"),
        "lon": event.get("lon"),
        "geo_precision": {50: "town", 300: "region", 900: "country"}.get(event.get("radius_km")),
        "killed": first(event.get("killed")),
    }


def prepare(source, folder, project):
    """The articles of each row of the reference."""
    if not project.runs.all():
        with gzip.open(source / "articles.jsonl.gz", "rt", encoding="utf-8") as file:
            lines = sorted(file, key=lambda line: json.loads(line)["published"] or "")
        (folder / "news.jsonl").write_text("".join(lines[-LATEST_CASES:] if SETS[source.name] else lines), "utf-8")
        project.articles.import_files(folder / "news.jsonl")
        project.detect("events", "run", SETS[source.name])
    days = {article.id: article.published for article in project.articles.select()}
    (gold,) = (*source.glob("gold-events.jsonl"), *source.glob("gold-incidents.jsonl"))
    events = map(json.loads, gold.read_text("utf-8").splitlines())
    events = [one for one in events if one["article_ids"][0] in days and not one.get("optional")]
    rows = [reference_row(at, event, days[event["article_ids"][0]]) for at, event in enumerate(events)]
    with (folder / "reference.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    project.golds.import_file(folder / "reference.csv", "reference")
    return [set(event["article_ids"]) for event in events]


def measure(project, cited, tolerances):
    found = {EVENTS.candidate_id(event): set(event.article_ids) for event in project.runs.candidates("run")}
    matches = project.evaluate("run", "reference", tolerances=tolerances, resamples=0).table("matches").records()
    right = sum(bool(found[match["Our id"]] & cited[int(match["Their id"])]) for match in matches)
    possible = project.evaluate("run", "with articles", resamples=0)["detection"]["recall"].value * len(cited)
    return f"{len(matches):5} pairs, {right / len(matches):.0%} right, {right / possible:.0%} of those by articles"


def main(data, folder):
    for name in SETS:
        with Project(folder / f"{name}.storyjudge", create=True) as project:
            cited = prepare(data / name, folder, project)
            lines = (json.dumps({"article_ids": sorted(articles)}) for articles in cited)
            (folder / "cited.jsonl").write_text("\n".join(lines), "utf-8")
            project.golds.import_file(folder / "cited.jsonl", "with articles", kind="events")
            for tolerances in TRIED:
                print(f"{name:20}{tolerances!s:45}{measure(project, cited, tolerances)}", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(sys.argv[2] if len(sys.argv) > 2 else scratch))
