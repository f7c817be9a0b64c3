"""Rounds of `lexicon`, with `patterns` scored after each on articles that learning did not see.

Usage: python tests/benchmarks/lexicon/rounds.py DATA [TRIAL]

The verdicts and the labels beside this file are model-labelled. A proposal without a verdict is printed with examples,
and ends the trial. A label of a name or a text is a few key words, and a value is right if it has one of them.
"""

import csv
import gzip
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from storyjudge import Article, Project, Scheme
from storyjudge_engine.text.words import words

HERE = Path(__file__).parent
ROUNDS = 3
SEEDS = {
    "protests-en": "protest, protesters, on strike; ignore: planned ... @trigger; size: {} protesters; "
    "arrested: {} were arrested; injured: {} were injured; violent=yes: clashes, injured; participants: {} protested; "
    "organisers: organized by {}; against: protest against {}; action=Demonstration: protest; action=Strike: strike; "
    "action=Riot: riot; action=Blockade or occupation: blockade",
    "protests-hr": "prosvjed, štrajk, bojkot; ignore: najavio ... @trigger, prijeti ... @trigger; "
    "size: {} prosvjednika; 2000-9000: tisuće; participants: {} prosvjeduju; against: prosvjed protiv {}; "
    "action=Demonstration: prosvjed; action=Strike: štrajk; action=Boycott: bojkot",
}
MORE_FIELDS = [{"name": "participants", "type": "names"}, {"name": "against", "type": "text"}]


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines())) if path.exists() else []


def articles(folder):
    with gzip.open(folder / "articles.jsonl.gz", "rt", encoding="utf-8") as file:
        return [Article(**{key: row[key] for key in Article._fields if key in row}) for row in map(json.loads, file)]


def materials(data, trial):
    """The articles to learn from, those to test on, and the ids of those that have an event."""
    if trial.endswith("hr"):
        news = articles(data / "headlines-hr")
        early, late = ([one for one in news if (one.published < "2026-07-24") == is_early] for is_early in (1, 0))
        return early, late, {row["id"] for row in rows(HERE / f"{trial}-labels.csv")}
    wanted = {row["item"] for row in rows(data / "glocon-protests/gold-labels.csv") if row["label"] == "1"}
    pile = articles(data / "allsides-stream") + articles(data / "headlines-rss")[::2]
    return pile, articles(data / "glocon-protests"), wanted


def project_with(path, news):
    project = Project(path, create=True)
    project.articles.add(news)
    scheme = project.schemes.add("protests").to_data()
    project.schemes.add(Scheme.from_data(scheme | {"field": scheme["field"] + MORE_FIELDS}))
    return project


def is_right(value, label):
    if isinstance(value, list):
        value = value[0][0]
    return str(value) == label or (not label[:1].isdigit() and not set(words(label)).isdisjoint(words(str(value))))


def scores(records, wanted, labels):
    """Of detection, and then for each field the right values, those given and those labelled."""
    found = {record.article_ids[0]: record.fields for record in records}
    hits = len(found.keys() & wanted)
    cells = [
        f"{hits / len(wanted):.2f}",
        f"{hits / max(1, len(found)):.2f}",
        f"{len(found.keys() & labels)}/{len(labels)}",
    ]
    for field in list(next(iter(labels.values())))[1:]:
        given = [(found[id_][field], row[field]) for id_, row in labels.items() if found.get(id_, {}).get(field)]
        right = sum(is_right(*pair) for pair in given)
        cells.append(f"{right}, {len(given)}, {sum(bool(row[field]) for row in labels.values())}")
    return cells


def judge(project, run, verdicts):
    """Answers the proposals of a run, and adds them to the lexicon. Returns the verdicts that it gave."""
    proposals = list(project.runs.candidates(run))
    keys = {(one.fields["category"], one.fields["entry"]): one for one in proposals}
    for key in [key for key in keys if key not in verdicts]:
        texts = {one.id: one for one in project.articles.get(keys[key].article_ids)}
        quoted = (
            getattr(texts[span["article_id"]], span["field"])[max(0, span["start"] - 15) : span["end"] + 15]
            for span in keys[key].details["evidence"][:3]
        )
        print(*key, " // ".join(" ".join(quote.split()) for quote in quoted), sep=" | ")
    if keys.keys() - verdicts.keys():
        sys.exit("These proposals have no verdict yet.")
    project.tasks.create(run, runs=[run])
    session = project.tasks.session(run, "model")
    while session.item:
        session.answer(verdicts[session.item.fields["category"], session.item.fields["entry"]])
    project.golds.build(run, "lexicon")
    return [verdicts[key] for key in keys]


def run_trial(data, trial, folder):
    pile, unseen, wanted = materials(data, trial)
    labels = {row["id"]: row for row in rows(HERE / f"{trial}-labels.csv")}
    verdicts = {(row["category"], row["entry"]): row["verdict"] for row in rows(HERE / f"{trial}-verdicts.csv")}
    heads = ["Judged", "Accepted", "Recall", "Precision", "Labelled found", *list(next(iter(labels.values())))[1:]]
    print(f"| {trial} | {' | '.join(heads)} |")
    with (
        project_with(folder / "a.storyjudge", pile) as learning,
        project_with(folder / "b.storyjudge", unseen) as testing,
    ):

        def report(stage, entries, given):
            (file := folder / f"{stage}.jsonl").write_text(
                "".join(json.dumps(dict(one.fields)) + "\n" for one in entries)
            )
            testing.golds.import_file(file, stage)
            testing.detect("patterns", stage, {"lexicon": stage})
            cells = stage, len(given), given.count("Yes"), *scores(testing.runs.candidates(stage), wanted, labels)
            print(f"| {' | '.join(map(str, cells))} |", flush=True)

        for number in range(1, ROUNDS + 1):
            run = learning.detect("lexicon", f"Round {number}", {"scheme": "protests", "seeds": SEEDS[trial]})
            if number == 1:
                report("Seeds", [one for one in learning.runs.candidates(run.name) if one.score == 1], [])
            if not run.size:
                break
            given = judge(learning, run.name, verdicts)
            report(run.name, learning.golds.candidates("lexicon"), given)


if __name__ == "__main__":
    for name in sys.argv[2:] or SEEDS:
        with TemporaryDirectory() as temporary:
            run_trial(Path(sys.argv[1]), name, Path(temporary))
