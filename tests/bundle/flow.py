"""Drives the built Linux app through the whole flow, in isolation, and holds its results to those of the source.

build/environment/bin/python tests/bundle/flow.py dist/Storyjudge-[0-9]*.tar.gz
"""

import csv
import json
import os
import shlex
import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from isolation import Laptop

from storyjudge import Project, Selection
from storyjudge_engine.language.models import find_model
from storyjudge_engine.registry import DETECTORS
from storyjudge_resources import FOLDER

PROJECT = "News.storyjudge"
ROW_FORMATS = ("jsonl", "jsonl.gz", "csv", "tsv", "xlsx")
ONLY_ARITHMETIC = ("distance", "weighting", "interval")
COMPANIONS = {"recogniser": {"terms": "entities"}}  # Settings without which a choice is refused.
NEEDED = {
    "lexicon": {"scheme": "protests", "seeds": "strike"},
    "patterns": {"scheme": "protests"},
    "fields": {"learn_from": "coded"},
}
NEWS = [json.loads(line) for line in (FOLDER / "demo/articles.jsonl").read_text(encoding="utf-8").splitlines()]
FOREIGN = {
    "it": "Tre persone sono state uccise in un attentato a Milano",
    "fr": "Deux personnes ont été blessées dans une explosion à Lyon",
    "es": "Cinco personas murieron en un incendio en Sevilla",
    "pt": "Quatro pessoas morreram num ataque em Lisboa",
    "ru": "В Москве при взрыве погибли два человека",
    "ar": "مقتل ثلاثة أشخاص في انفجار في بغداد",
}


class Flow:
    def __init__(self, laptop):
        self.laptop, self.work = laptop, laptop.work

    def run(self, line, fails=False):
        return self.laptop.run(self.laptop.program, *shlex.split(line.replace("$P", PROJECT)), fails=fails)

    def writes(self, line, *names):
        """Runs the line once for each file, whose name takes the place of {}."""
        for name in names:
            self.run(line.format(name))
            assert (self.work / name).stat().st_size, name

    def write_articles(self, name, articles):
        (self.work / name).write_text("".join(json.dumps(article) + "\n" for article in articles))

    def importing(self):
        for name in ("articles.jsonl", "gold-clusters.csv", "gold-topics.csv"):
            shutil.copy(FOLDER / "demo" / name, self.work)
        foreign = [{"title": title, "published": "2024-03-01", "source": "Wire"} for title in FOREIGN.values()]
        self.write_articles("foreign.jsonl", foreign)
        self.run("import $P articles.jsonl foreign.jsonl")
        self.run("gold import $P gold-clusters.csv --name given")
        self.run("schemes add $P topics")
        self.run("gold import $P gold-topics.csv --name coded")
        self.run("schemes add $P protests")
        (self.work / "lexicon.csv").write_text("scheme,lang,category,entry\nprotests,en,trigger,strike*\n")
        self.run("gold import $P lexicon.csv --name lexicon --kind lexicon")
        self.writes("articles export $P {}", *(f"all.{suffix}" for suffix in ROW_FORMATS))
        text = max((article["text"] for article in NEWS), key=len)
        (self.work / "page.html").write_text(
            '<html><head><title>A page</title><meta name="date" content="4 marzo 2024"></head>'
            f"<body><article><p>{text}</p></article></body></html>"
        )
        (self.work / "feed.rss").write_text(
            '<rss version="2.0"><channel><item><title>Fire</title></item></channel></rss>'
        )
        self.run("import Other.storyjudge all.xlsx page.html feed.rss")
        found = json.loads(self.run("articles list Other.storyjudge --limit 999 --json"))
        assert len(found) == len(NEWS) + len(FOREIGN) + 2

    def every_detector_and_method(self):
        """A missing word list changes results without any error, so the source runs each as well."""
        with TemporaryDirectory() as scratch, Project(shutil.copy(self.work / PROJECT, scratch)) as source:
            for name, run, settings in variants():
                options = " ".join(f"--set {key}={value}" for key, value in settings.items())
                lang = "en" if {"model", "spacy"} & set(settings.values()) else ""  # The app has no other model.
                self.run(f"detect $P {name} --name {run} --lang '{lang}' {options}")
                source.detect(name, run, settings, selection=Selection(lang=lang))
                with Project(self.work / PROJECT) as bundled:
                    found = claims(bundled, run)
                assert found == claims(source, run), f"{run} differs"
                assert found or run != name, f"{run} found nothing"
                print(f"    {run}: {len(found)}", flush=True)

    def worker_processes(self):
        texts = [article["text"] for article in NEWS if article["text"]]
        long = [{"title": f"Report {n}", "text": " ".join((texts * 2)[n : n + 20]), "lang": "en"} for n in range(60)]
        self.write_articles("long.jsonl", long)
        self.run("import Long.storyjudge long.jsonl")
        self.run("detect Long.storyjudge keyphrases --name parsed --set tagger=spacy")
        assert self.laptop.workers >= 2 or len(os.sched_getaffinity(0)) < 2, "no workers started"
        print(f"    {self.laptop.workers} workers")

    def judging(self):
        self.run("tasks create $P Review --run stories --run posts --judge Ana --judge Ben")
        self.run("packets write $P Review packets")
        for judge, every in (("Ana", 4), ("Ben", 6)):
            # Only the window judges, so the source stands in for it.
            with Project(self.work / f"packets/review-{judge.lower()}.storyjudge") as packet:
                session = packet.tasks.session("Review", judge)
                while session.item:
                    session.answer("Yes" if len(session.item.article_ids) % every else "No")
        self.run("merge $P packets/review-ana.storyjudge packets/review-ben.storyjudge")
        assert 0 < json.loads(self.run("agreement $P Review --json"))["percent_agreement"]["value"] < 1
        self.run("pool $P Review")
        self.run("gold build $P Review --name judged")
        self.run("gold build $P Review --name weighed --rule dawid-skene")

    def measuring(self):
        assert json.loads(self.run("evaluate $P stories given --json"))["bcubed"]["f1"]["value"] > 0.8
        self.run("evaluate $P stories judged")
        self.run("evaluate $P stories")
        self.run("tune $P stories given --vary breadth=0.3,0.6 --keep best")
        self.run("simulate $P given --until 0.98")
        self.run("runs update $P stories --name updated")
        figures = (f"scores.{suffix}" for suffix in ("csv", "md", "tex", "png", "svg", "pdf"))
        self.writes("compare $P stories posts --gold given --save {}", *figures)
        self.writes("report $P {} --run stories --run events", "report.html")

    def exporting(self):
        for name in DETECTORS:
            self.writes(f"runs export $P {name} {{}}", f"{name}.jsonl")
        maps = (f"events.{suffix}" for suffix in ("html", "kml", "georss", "geojson", "csv", "xlsx"))
        self.writes("runs export $P events {}", *maps)
        assert "Leaflet" in (self.work / "events.html").read_text(encoding="utf-8")
        self.writes("runs export $P bursts {}", "bursts.graphml")
        self.writes("runs export $P sources {}", "sources.graphml")
        self.writes("runs export $P places {}", "places.spacy", "places.json", "places.zip")
        self.writes("runs export $P places {} --format brat", "brat")
        self.writes("runs export $P places {} --format prodigy", "prodigy.jsonl")
        self.writes("gold export $P judged {}", "gold.jsonl", "gold.csv")
        self.writes("judgments export $P Review {}", *(f"judged.{suffix}" for suffix in ROW_FORMATS))
        self.writes("judgments export $P Review {}", "judged.json", "judged.qrels")
        with (self.work / "judged.csv").open(encoding="utf-8-sig") as rows:
            assert {row["judge"] for row in csv.DictReader(rows)} == {"Ana", "Ben"}
        self.run("judgments import Other.storyjudge judged.jsonl --task Again")
        self.run("runs import Other.storyjudge events.jsonl --name again")
        self.run("backups make $P")

    def keeping_the_register(self):
        self.run("register update $P")
        assert json.loads(self.run("register inbox $P --json"))
        self.writes("register export $P {}", "register.csv")
        self.writes("register brief $P {}", "briefing.html")

    def nothing_is_left_behind(self):
        assert not [*self.laptop.home.rglob("models"), *self.laptop.home.rglob("gazetteer")]
        assert not list(self.laptop.temporary.iterdir())

    def installing_models(self):
        assert "could not be downloaded" in self.run("models install it", fails=True)
        shutil.copytree(find_model("en").folder, self.work / "stick")
        self.run("models install en --from stick")
        assert list(self.laptop.home.rglob("models/en_*/config.cfg"))

    def registering(self):
        self.run("--register")
        self.laptop.run("desktop-file-validate", self.laptop.home / ".local/share/applications/storyjudge.desktop")
        assert "content-type: application/x-storyjudge" in self.laptop.run("gio", "info", PROJECT)
        assert "storyjudge.desktop" in self.laptop.run("gio", "mime", "application/x-storyjudge")
        self.run("--unregister")
        assert "x-storyjudge" not in self.laptop.run("gio", "info", PROJECT)

    def opening_the_window(self):
        window = self.laptop.start(self.laptop.program, PROJECT, QT_QPA_PLATFORM="offscreen")
        try:
            for _ in range(300):  # It lists a project among the recent ones once that is open.
                if any(PROJECT in file.read_text() for file in self.laptop.home.rglob("storyjudge.ini")):
                    return
                assert window.poll() is None, window.communicate()
                time.sleep(0.1)
            raise AssertionError("the project did not open")
        finally:
            window.kill()
            window.communicate()


def claims(project, run):
    return [(candidate.article_ids, candidate.fields) for candidate in project.runs.candidates(run)]


def variants():
    """Each detector with its defaults, and then with each other value of each choice."""
    for name, detector in DETECTORS.items():
        given = NEEDED.get(name, {})
        yield name, name, given
        for key, field in detector.settings.model_fields.items():
            for value in get_args(field.annotation):
                if isinstance(value, str) and value != field.default and key not in ONLY_ARITHMETIC:
                    yield name, f"{name}-{key}-{value}", given | {key: value} | COMPANIONS.get(key, {})


def main(archive):
    with TemporaryDirectory() as folder:
        flow = Flow(Laptop(archive, Path(folder)))
        # The source must have just the models that the app has.
        english = find_model("en").folder
        os.environ["XDG_DATA_HOME"] = f"{folder}/source"
        shutil.copytree(english, find_model("en").user_folder)
        for step in (
            *(flow.importing, flow.every_detector_and_method, flow.worker_processes, flow.judging, flow.measuring),
            *(flow.exporting, flow.keeping_the_register, flow.nothing_is_left_behind, flow.installing_models),
            *(flow.registering, flow.opening_the_window),
        ):
            print(step.__name__.replace("_", " "), flush=True)
            step()
    print("The app passed.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
