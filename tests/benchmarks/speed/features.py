"""Every feature, as a command, as a call of the Python API, and as what a person does in the window.

Paths are relative to a material's folder. A window's steps end with the one that is timed.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

BREADTHS = [step / 4 for step in range(-3, 4)]  # What the window suggests.


class Feature(NamedTuple):
    material: str
    words: str
    call: Callable
    window: Callable
    from_nothing: bool = False


def _packets():
    return sorted(Path("returned").iterdir())


def _detector(name, material, **settings):
    def window(user):
        screen = user.go("Detect")
        screen.detector.setCurrentText(name.replace("-", " ").capitalize())
        screen.form.set_values(settings)
        return screen.start.click

    options = "".join(f" --set {key}={value}" for key, value in settings.items())
    return Feature(material, f"detect P {name} --name new{options}", lambda p: p.detect(name, "new", settings), window)


def _importing(material):
    def window(user):
        user.choose("articles.jsonl")
        user.menu("Articles…")
        return user.dialog.accept

    return Feature(
        material, "import P articles.jsonl", lambda p: p.articles.import_files("articles.jsonl"), window, True
    )


def _clicking(screen, text, file=None, confirm=False):
    def window(user):
        user.go(screen)
        user.choose(file)
        if confirm:
            user.click(text)
            return user.dialog.accept
        return user.button(text).click

    return window


def _from_menu(screen, text, *files, confirm=False):
    def window(user):
        user.go(screen)
        user.choose(*files)
        if confirm:
            user.menu(text)
            return user.dialog.accept
        return user.action(text).trigger

    return window


def _searching(user):
    return lambda: user.search(user.screen.filters, "police")


def _creating(user):
    user.go("Explore", run="far")
    user.click("New task")
    user.dialog.steps.setCurrentIndex(3)
    user.settle()
    return user.dialog.accept


def _merging(user):
    user.choose(*_packets())

    def both_steps():
        user.menu("Returned packets…")
        user.dialog.accept()

    return both_steps


def _building(user):
    user.go("Gold")
    user.click("Build from judgments")
    return user.dialog.accept


def _comparing(user):
    screen = user.go("Evaluate")
    return lambda: screen.tabs.setCurrentIndex(1)


def _tuning(user):
    screen = user.go("Evaluate")
    screen.tabs.setCurrentIndex(2)
    return screen.tuning.start.click


def _simulating(user):
    user.go("Gold").tabs.setCurrentIndex(2)
    return user.button("Estimate the effort").click


FEATURES = {
    "import, articles": _importing("articles"),
    "import, headlines": _importing("feeds"),
    "search": Feature(
        "feeds",
        "articles list P --search police",
        lambda p: p.articles.select(_selection("police"), limit=50),
        _searching,
    ),
    "articles export": Feature(
        "feeds",
        "articles export P out.csv",
        lambda p: p.articles.export("out.csv"),
        _clicking("Articles", "Export", "out.csv"),
    ),
    "stories, headlines": _detector("stories", "headlines"),
    "stories, articles": _detector("stories", "articles"),
    "posts": _detector("posts", "posts"),
    "events": _detector("events", "articles"),
    "places": _detector("places", "articles"),
    "boundaries": _detector("boundaries", "headlines"),
    "lexicon": _detector("lexicon", "few articles"),
    "named-events": _detector("named-events", "feeds"),
    "keyphrases": _detector("keyphrases", "few articles"),
    "infobox": _detector("infobox", "articles", query="Congress"),
    "bursts": _detector("bursts", "feeds"),
    "dominant": _detector("dominant", "gold"),
    "sources": _detector("sources", "feeds"),
    "runs show": Feature(
        "team",
        "runs show P far",
        lambda p: p.runs.candidates("far"),
        lambda user: lambda: user.go("Explore", run="far"),
    ),
    "runs import": Feature(
        "team",
        "runs import P far.csv --name new",
        lambda p: p.runs.import_file("far.csv", "new"),
        _from_menu("Articles", "A run…", "far.csv", confirm=True),
    ),
    "runs export": Feature(
        "team",
        "runs export P far out.csv",
        lambda p: p.runs.export("far", "out.csv"),
        _from_menu("Explore", "Export…", "out.csv"),
    ),
    "tasks create": Feature(
        "team", "tasks create P new --run far", lambda p: p.tasks.create("new", runs=["far"]), _creating
    ),
    "packets write": Feature(
        "team",
        "packets write P team out",
        lambda p: p.tasks.write_packets("team", "out"),
        _clicking("Judge", "Write packets", "out"),
    ),
    "merge": Feature(
        "team",
        "merge P returned/team-ana.storyjudge returned/team-ben.storyjudge returned/team-chi.storyjudge",
        lambda p: p.tasks.merge(*_packets()),
        _merging,
    ),
    "judgments import": Feature(
        "crowd",
        "judgments import P judgments.csv --task new",
        lambda p: p.tasks.import_judgments("judgments.csv", "new"),
        _from_menu("Articles", "Judgments…", "judgments.csv", confirm=True),
        True,
    ),
    "judgments export": Feature(
        "crowd",
        "judgments export P crowd out.csv",
        lambda p: p.tasks.export_judgments("crowd", "out.csv"),
        _from_menu("Judge", "Export judgments…", "out.csv"),
    ),
    "agreement": Feature(
        "crowd", "agreement P crowd", lambda p: p.agreement("crowd"), lambda user: lambda: user.go("Agreement")
    ),
    "gold build": Feature("crowd", "gold build P crowd --name new", lambda p: p.golds.build("crowd", "new"), _building),
    "gold export": Feature(
        "team",
        "gold export P gold out.csv",
        lambda p: p.golds.export("gold", "out.csv"),
        _clicking("Gold", "Export", "out.csv"),
    ),
    "evaluate": Feature(
        "team", "evaluate P far gold", lambda p: p.evaluate("far", "gold"), lambda user: lambda: user.go("Evaluate")
    ),
    "compare": Feature(
        "team", "compare P far close --gold gold", lambda p: p.compare(["far", "close"], "gold"), _comparing
    ),
    "tune": Feature(
        "gold",
        f"tune P stories gold --vary breadth={','.join(map(str, BREADTHS))}",
        lambda p: p.tune("stories", "gold", {"breadth": BREADTHS}),
        _tuning,
    ),
    "simulate": Feature("gold", "simulate P gold", lambda p: p.simulate("gold"), _simulating),
    "report": Feature(
        "team", "report P out.html", lambda p: p.report("out.html"), _clicking("Evaluate", "Write a report", "out.html")
    ),
    "backups make": Feature(
        "articles", "backups make P", lambda p: p.backups.make(), _from_menu("Articles", "Back up now")
    ),
}


def _selection(words):
    from storyjudge import Selection

    return Selection(words)
