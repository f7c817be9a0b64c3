"""Sorting and filtering 20,000 events, in Python and in the window."""

import shutil
import time
from random import Random

from materials import PROJECT, prepare
from measuring import inside, print_heading, print_row, shown

from storyjudge import Candidate, CandidateFilter, Project, Selection
from storyjudge.kinds import EVENTS
from storyjudge_engine.places.gazetteer import shipped_gazetteer

EVENT_COUNT, ARTICLES, TOWNS = 20_000, 60_000, 4_000
FILTERS = {
    "days": {"since": "2022-06-01", "until": "2023-03-31"},
    "a wide type": {"type": "violence"},
    "country": {"country": "China"},
    "toll": {"toll": 5},
    "status": {"status": "all"},
    "a search for “the”": {"search": "the"},
}


def made_up_events(articles):
    """As a register has them. Most have a few articles, and some have hundreds."""
    random, towns = Random(0), shipped_gazetteer().largest_towns(TOWNS)
    types = EVENTS.usual_values(EVENTS.type_field)
    for number in range(EVENT_COUNT):
        start, town = number * (len(articles) // EVENT_COUNT), random.choice(towns)
        own = articles[start : start + min(500, int(random.paretovariate(1.25)))]
        fields = {"type": random.choice(types), "date": (own[0].published or "")[:10] or None}
        fields |= {"place": [[name] for name in town.names], "lat": town.lat, "lon": town.lon}
        fields |= {count: random.choice([None, int(random.paretovariate(1))]) for count in ("killed", "injured")}
        details = {"id": f"E{number + 1}", "status": random.choice(["proposed"] * 5 + ["accepted"] * 4 + ["rejected"])}
        details["confidence"] = dict.fromkeys(fields, random.random())
        details["evidence"] = [{"article_id": one.id, "field": "title", "start": 0, "end": 4} for one in own]
        yield Candidate(tuple(one.id for one in own), fields, random.random(), details)


def _seconds(step):
    began = time.perf_counter()
    step()
    return time.perf_counter() - began


def _in_python(project):
    """Each step's first time, and its second."""
    events, explorer = project.runs.candidates("events"), project.explorer(EVENTS)
    steps = {f"Sort by {one.label}": CandidateFilter(sort=one.name) for one in explorer.columns(events)}
    steps |= {f"Filter by {name}": CandidateFilter(**wanted) for name, wanted in FILTERS.items()}
    return {
        name: [_seconds(lambda wanted=wanted: explorer.matching(events, wanted)) for _ in range(2)]
        for name, wanted in steps.items()
    }


def reading(data, root):
    folder = root / "reading"
    if not folder.exists():
        shutil.copytree(prepare(data, root, "feeds", ARTICLES), folder)
        with Project(folder / PROJECT) as project:
            project.runs.add("events", EVENTS, list(made_up_events(project.articles.select())))
            project.articles.count(Selection("the"))  # The first search of a project indexes it.
    with Project(folder / PROJECT) as project:
        python = _in_python(project)
    tabs = inside("responding", "sorting_and_filtering", folder)["tabs"]
    print_heading(f"Reading {EVENT_COUNT:,} events", "Step", "In Python: first", "Again", *tabs)
    for step in dict.fromkeys([*python, *tabs["List"]]):
        print_row(step, *map(shown, [*python.get(step, [None, None]), *(tab.get(step) for tab in tabs.values())]))
