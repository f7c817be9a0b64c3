"""Measures the event detector's accuracy.

    OMP_NUM_THREADS=1 python tests/benchmarks/events_accuracy.py DATA [--only PART]...

DATA has the folders gun-violence, satp, muc4 and event-types.
"""

from collections import defaultdict
from random import Random

from sklearn.metrics import f1_score

from storyjudge_engine.contract import Context, MemoryCache
from storyjudge_engine.detectors.events.detector import detect
from storyjudge_engine.detectors.events.settings import EventSettings
from training.corpora import data_and_parts
from training.fit_events import CORPORA, fit, prepare, read_corpus, sole_events
from training.fit_keyphrases import matched

FOLDS = 4
SLOTS = ("killed", "injured", "kidnapped", "arrested")
CACHE = MemoryCache()


def run(articles, scorers=None, named=None, **settings):
    """Each article's event."""
    settings = EventSettings(**{"stories": "none", **dict.fromkeys(named or (), "gold"), **settings})
    found = detect(articles, settings, Context(named=named or {}, cache=CACHE), scorers)
    return {key: event.fields for event in found for key in event.article_ids}


def show(name, figures):
    print(f"{name:44}", "  ".join(f"{key} {value:.3f}" for key, value in figures.items()), flush=True)


def accuracy(gold, found):
    """Exact values, where no count reads as 0. A figure with * leaves out the events where both sides say 0."""
    hits = defaultdict(list)
    for event in gold:
        ours = found.get(event.article_ids[0], {})
        for slot in (slot for slot in SLOTS if event.fields.get(slot) is not None):
            truth, count = event.fields[slot], ours.get(slot) or 0
            hits[slot].append(truth == count)
            if truth or count:
                hits[f"{slot}*"].append(truth == count)
        if event.fields.get("date"):
            hits["date"].append(event.fields["date"] == ours.get("date"))
    return {name: sum(hits[name]) / len(hits[name]) for name in sorted(hits)}


def counts(data):
    corpora = {name: read_corpus(data / name) for name in CORPORA}
    examples = {name: prepare(*corpus, Context(cache=CACHE), CORPORA[name]) for name, corpus in corpora.items()}
    folded = [
        fit([example for own in examples.values() for place, example in enumerate(own) if place % FOLDS != fold])
        for fold in range(FOLDS)
    ]
    for name, (articles, gold) in corpora.items():
        gold, found = sole_events(gold), {}
        for fold, scorers in enumerate(folded):
            found |= run(articles, scorers, {"stories": gold[fold::FOLDS]})
        show(f"{name}, cross-validated", accuracy(gold, found))
        elsewhere = fit([example for other in CORPORA if other != name for example in examples[other]])
        show(
            f"{name}, fitted on the others",
            accuracy(gold, run(articles, elsewhere, {"stories": gold})),
        )
        show(f"{name}, largest-group", accuracy(gold, run(articles, None, {"stories": gold}, fusion="largest-group")))


def roles(data):
    """F1 of each article's entities. One is right if it shares a spelling with a gold one."""

    def entities(fields, slot):
        return {frozenset(map(matched, entity)) for entity in fields.get(slot) or []}

    articles, gold = read_corpus(data / "muc4")
    found, figures = run(articles), {}
    for slot in ("perpetrators", "victims", "targets", "weapons"):
        truth = defaultdict(set)
        for event in gold:
            truth[event.article_ids[0]] |= entities(event.fields, slot)
        ours = defaultdict(set, {key: entities(fields, slot) for key, fields in found.items()})
        precision, recall = (
            [any(entity & other for other in theirs.get(key, ())) for key in own for entity in own[key]]
            for own, theirs in ((ours, truth), (truth, ours))
        )
        figures[slot] = 2 / (len(precision) / sum(precision) + len(recall) / sum(recall))
    show("muc4", figures)


def types(data):
    articles, test = read_corpus(data / "event-types")
    training = read_corpus(data / "event-types", "training-events.jsonl")[1]

    def weighted_f1(splits):
        pairs = []
        for known, unknown in splits:
            found = run(articles, named={"learn_from": known})
            pairs += [(one.fields["type"], found.get(one.article_ids[0], {}).get("type", "")) for one in unknown]
        return f1_score(*zip(*pairs, strict=True), average="weighted", zero_division=0)

    both = Random(0).sample([*training, *test], len(training) + len(test))
    folds = [([e for place, e in enumerate(both) if place % FOLDS != k], both[k::FOLDS]) for k in range(FOLDS)]
    show("event-types", {"given split": weighted_f1([(training, test)]), "cross-validated": weighted_f1(folds)})


PARTS = {part.__name__: part for part in (counts, roles, types)}

if __name__ == "__main__":
    folder, chosen = data_and_parts(__doc__, PARTS)
    for name in chosen:
        PARTS[name](folder)
