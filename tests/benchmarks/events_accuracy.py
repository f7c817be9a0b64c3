"""Measures the event detector's accuracy, with the shipped weights.

    OMP_NUM_THREADS=1 python tests/benchmarks/events_accuracy.py DATA [--only PART]...

DATA has the corpora that the weights are fitted on, and aid-workers, event-types and the three incidents- sets.
"""

from collections import Counter, defaultdict
from datetime import date
from random import Random

import numpy as np
from sklearn.metrics import f1_score

from storyjudge.measures.similarity import kilometres
from storyjudge_engine.contract import Context, MemoryCache
from storyjudge_engine.detectors.events.settings import EVENTS, EventSettings
from storyjudge_engine.records import Candidate
from training.corpora import data_and_parts, read_articles, read_gold_events, read_lines
from training.fit_incidents import matches
from training.fit_keyphrases import matched
from training.incident_corpora import Period, read_periods

FOLDS = 4
SLOTS = ("killed", "injured", "kidnapped", "arrested")
CACHE = MemoryCache()


def read_corpus(folder, gold="gold-events.jsonl"):
    return read_articles(folder), read_gold_events(folder / gold)


def run(articles, named=None, **settings):
    """Each article's main event, current or not."""
    values = {"stories": "none", "only_current": False, **dict.fromkeys(named or (), "gold"), **settings}
    found = EVENTS.detect(articles, EventSettings(**values), Context(named=named or {}, cache=CACHE))
    return {key: event.fields for event in reversed(found) for key in event.article_ids}


def show(name, figures):
    print(f"{name:44}", "  ".join(f"{key} {value:.3f}" for key, value in figures.items()), flush=True)


def right_slots(incident, fields):
    days = [abs((date.fromisoformat(fields["date"]) - date.fromisoformat(day)).days) for day in incident["date"]]
    distance = kilometres(incident, fields)
    return {
        "type": fields["type"] in incident["type"],
        "place": "lat" not in incident or (distance is not None and distance <= incident["radius_km"]),
        "date": min(days) <= 1,
        "killed": (fields["killed"] or 0) in incident["killed"],
    }


def judged(period, events):
    """Each event with which of its slots are right, or None for a false alarm. Borderline ones are left out."""
    found = {place: period.incidents[incident] for place, incident in matches(period, events).items()}
    return [
        (event, right_slots(found[place], event.fields) if place in found else None)
        for place, event in enumerate(events)
        if not found.get(place, {}).get("optional")
    ]


def incidents(data):
    """On periods that no weight was fitted on."""
    folders = [data / f"incidents-{name}" for name in ("wire", "french", "politics")]
    periods = [Period(one.name, read_articles(one), read_lines(one / "gold-incidents.jsonl")) for one in folders]
    outcomes = []
    for period in [*read_periods(data, held_out=True), *periods]:
        events = EVENTS.detect(period.articles, EventSettings(min_confidence=0))
        outcomes += [(event.score, slots is not None) for event, slots in judged(period, events)]
        claims = judged(period, [event for event in events if event.score >= EventSettings().min_confidence])
        hits = [slots for _, slots in claims if slots]
        firm = sum(not incident.get("optional") for incident in period.incidents)
        figures = {
            "precision": len(hits) / len(claims),
            "recall": len(hits) / firm,
            "found": 2 * len(hits) / (len(claims) + firm),
            "wholly right": 2 * sum(all(slots.values()) for slots in hits) / (len(claims) + firm),
        }
        show(f"{period.name} ({firm})", figures | {slot: np.mean([one[slot] for one in hits]) for slot in hits[0]})
    scores, are_right = np.array(outcomes).T
    bands = np.digitize(scores, [0.2, 0.4, 0.6, 0.8])
    for band, count in sorted(Counter(bands.tolist()).items()):
        show(f"{count} events", {"score": scores[bands == band].mean(), "right": are_right[bands == band].mean()})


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
    for name in ("gun-violence", "satp", "aid-workers"):
        articles, gold = read_corpus(data / name)
        named = {"stories": [Candidate(event.article_ids) for event in gold]}
        for fusion in ("learned", "largest-group"):
            show(f"{name}, {fusion}", accuracy(gold, run(articles, named, fusion=fusion)))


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


PARTS = {part.__name__: part for part in (incidents, counts, roles, types)}

if __name__ == "__main__":
    folder, chosen = data_and_parts(__doc__, PARTS)
    for name in chosen:
        PARTS[name](folder)
