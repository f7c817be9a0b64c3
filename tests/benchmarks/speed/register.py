"""Adding 1,000 articles to a register of 20,000 events, and working in it."""

import shutil
import time
from dataclasses import replace
from datetime import date, timedelta
from random import Random

from inputs import write_articles
from materials import PROJECT, corpus
from measuring import command, print_heading, print_row, shown
from reading import ARTICLES, EVENT_COUNT, made_up_events

from storyjudge import Project
from storyjudge.kinds import EVENTS

NEW = 1000
LAST_DAY = date(2024, 6, 30)


def _dated(rows, days):
    random = Random(0)
    for at, row in enumerate(rows):
        day = LAST_DAY - timedelta(days * max(0, ARTICLES - at) // ARTICLES)
        yield {**row, "published": f"{day}T{random.randrange(24):02}:{random.randrange(60):02}:00Z"}


def _prepare(data, folder, days):
    folder.mkdir()
    rows = list(_dated(corpus(data / "headlines-rss").rows(ARTICLES + NEW), days))
    write_articles(folder / "old.jsonl", rows[:ARTICLES])
    write_articles(folder / "new.jsonl", rows[ARTICLES:])
    with Project(folder / PROJECT, create=True) as project:
        project.articles.import_files(folder / "old.jsonl")
        events = [replace(one, details={}) for one in made_up_events(project.articles.select())]
        project.runs.add("events", EVENTS, events)
        project.register.take("events")
        project.register.update()
        project.register.accept(*(event.details["id"] for event in project.register.events()[::2]), by="Ana")
        project.articles.import_files(folder / "new.jsonl")
        project.backups.make("by hand")


def _seconds(step):
    began = time.perf_counter()
    step()
    return time.perf_counter() - began


def register(data, root):
    steps = f"`update`, {NEW:,} articles", "Its MB", "`set`", "Opening", "A step, with the next inbox", "An undo"
    print_heading(f"A register of {EVENT_COUNT:,} events, half accepted", "They lie within", *steps)
    for days in (730, 14):
        if not (kept := root / f"register-{days}").exists():
            _prepare(data, kept, days)
        folder = shutil.copytree(kept, root / "register")
        update = command("register", "update", folder / PROJECT)
        with Project(folder / PROJECT) as project:
            began = time.perf_counter()
            editor = project.register.editor("Ben")
            first = editor.inbox()[-1].id
            opening = time.perf_counter() - began
            step = _seconds(lambda editor=editor, first=first: (editor.accept(first), editor.inbox()))
            undo = _seconds(editor.undo)
        setting = command("register", "set", folder / PROJECT, first, "killed=3", "--by", "Ben")
        times = map(shown, (setting["seconds"], opening, step, undo))
        print_row(f"{days} days", shown(update["seconds"]), f"{update['megabytes']:.0f}", *times)
        shutil.rmtree(folder)
