"""The projects and files that the features start from, each in a folder that has `p.storyjudge`."""

import shlex
import shutil
from functools import cache
from itertools import chain
from typing import NamedTuple

from inputs import Corpus, write_articles, write_clusters, write_judgments
from measuring import command

from storyjudge import Project
from storyjudge.model.answers import Answer
from storyjudge.model.judgments import new_judgment
from storyjudge.store.judgments import JudgmentStore

PROJECT = "p.storyjudge"
JUDGES = ["Ana", "Ben", "Chi"]

corpus = cache(Corpus)


class Material(NamedTuple):
    noun: str
    usual: int


MATERIALS = {
    "articles": Material("full articles", 2_000),
    "few articles": Material("full articles", 500),
    "headlines": Material("headlines", 10_000),
    "feeds": Material("headlines", 50_000),
    "posts": Material("posts", 5_000),
    "team": Material("headlines", 10_000),
    "crowd": Material("judgments", 50_000),
    "gold": Material("headlines", 1_000),
}


def project_command(line, folder):
    """Times a command line in which P stands for the folder's project."""
    return command(*(PROJECT if word == "P" else word for word in shlex.split(line)), folder=folder)


def _rows(data, name, count):
    if name.endswith("articles"):
        return chain(*(corpus(data / source).rows(count // 2) for source in ("allsides-stream", "gun-violence")))
    return corpus(data / {"feeds": "headlines-rss", "posts": "crisislex"}.get(name, "aggregator-full")).rows(count)


def prepare(data, root, name, count):
    """Made once. Each measurement works on a copy."""
    folder, draft = root / f"{name.replace(' ', '-')}-{count}", root / "draft"
    if not folder.exists():
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        with Project(draft / PROJECT, create=True) as project:
            if name == "crowd":
                project.tasks.import_judgments(write_judgments(draft / "judgments.csv", count), "crowd")
            else:
                stories = write_articles(draft / "articles.jsonl", _rows(data, name, count))
                project.articles.import_files(draft / "articles.jsonl")
            if name in ("team", "gold"):
                project.golds.import_file(write_clusters(draft / "gold.csv", stories), "gold")
            if name == "team":
                for run, noise in (("close", 0.05), ("far", 0.2)):
                    project.runs.import_file(write_clusters(draft / f"{run}.csv", stories, noise), run)
                _send_and_answer(project, draft)
        draft.rename(folder)
    return folder


def _send_and_answer(project, folder):
    task = project.tasks.create("team", runs=["close"], judges=JUDGES, seed=0)
    items = project.tasks.ballots("team").items.values()
    for path in project.tasks.write_packets("team", folder / "returned"):
        with Project(path) as packet:
            answers = {item.id: Answer({"q1": "yes"}, members=item.article_ids) for item in items}
            JudgmentStore(packet._store).add(
                [
                    new_judgment(task, id_, packet.packet_judge, "answered", a, origin="shuffled")
                    for id_, a in answers.items()
                ]
            )
