"""The time and memory that it takes to import 300,000 rows like ACLED's, and to score 20,000 events against them.

python tests/benchmarks/reference_speed.py
"""

import csv
import json
import os
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from storyjudge_engine.places.gazetteer import shipped_gazetteer

ROWS, EVENTS = 300_000, 20_000
TYPES = {
    ("Battles", "Armed clash"): "shooting",
    ("Explosions/Remote violence", "Air/drone strike"): "air strike",
    ("Violence against civilians", "Attack"): "killing",
    ("Riots", "Mob violence"): "riot",
    ("Protests", "Peaceful protest"): None,
}
COLUMNS = (
    "event_id_cnty event_date time_precision event_type sub_event_type country location latitude longitude "
    "geo_precision fatalities notes"
)


def write_inputs(folder, towns, days):
    random, events = Random(0), []
    with (folder / "acled.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS.split())
        for number in range(ROWS):
            town, types = towns[int(len(towns) * random.random() ** 3)], random.choice(list(TYPES))
            day, killed = str(date(2023, 1, 1) + timedelta(random.randrange(days))), int(random.expovariate(0.5))
            time, place = (random.choices([1, 2, 3], shares)[0] for shares in ([90, 8, 2], [65, 30, 5]))
            where = (town.names[-1], town.names[0], town.lat, town.lon, place)
            writer.writerow([f"X{number}", day, time, *types, *where, killed, "Something was reported. " * 11])
            if TYPES[types] and len(events) < EVENTS:
                exact = {"place": "; ".join(town.names), "lat": town.lat, "lon": town.lon}
                event = {"article_ids": [f"a{number}"], "type": TYPES[types], "date": day, "killed": killed}
                events.append(event | (exact if number % 10 else {"place": town.names[-1]}))
    (folder / "run.jsonl").write_text("\n".join(map(json.dumps, events)), "utf-8")


def cost(*words):
    command = [sys.executable, "-m", "storyjudge_cli", *map(str, words)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    assert not status, words
    return f"{used.ru_utime + used.ru_stime:.0f} s of CPU, {used.ru_maxrss // 1024} MB"


def main():
    world = shipped_gazetteer().largest_towns(60_000)
    one_country = [town for town in world if town.names[-1] == "Ukraine"]
    for name, towns, days in (("The world in a year", world, 365), ("One country in a month", one_country, 30)):
        with TemporaryDirectory() as scratch:
            folder, project = Path(scratch), Path(scratch, "p.storyjudge")
            write_inputs(folder, towns, days)
            cost("runs", "import", project, folder / "run.jsonl", "--name", "run")
            importing = cost("gold", "import", project, folder / "acled.csv", "--name", "acled")
            print(f"{name}: importing {importing}; scoring {cost('evaluate', project, 'run', 'acled')}", flush=True)


if __name__ == "__main__":
    main()
