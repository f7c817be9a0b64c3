"""Measures how well places are found and stories located.

    OMP_NUM_THREADS=1 python tests/benchmarks/places_accuracy.py DATA [--only PART]...

DATA is the folder of corpora that docs/training.md describes.
"""

from collections import defaultdict
from functools import cache

import numpy as np

from storyjudge_engine.detectors.places.settings import PlaceSettings
from storyjudge_engine.places.gazetteer import shipped_gazetteer
from storyjudge_engine.places.locate import best_location
from storyjudge_engine.places.resolving import resolve_stories
from storyjudge_engine.places.scenes import scenes_by_story
from storyjudge_engine.places.spelling import bare_key, name_key
from storyjudge_engine.places.weights import shipped_weights
from storyjudge_engine.progress import silent
from training.corpora import data_and_parts
from training.fit_places import (
    SCENE_KM,
    Resolution,
    TrainingSet,
    agrees,
    fit,
    is_labelled,
    is_within,
    prepare,
    toponym_at,
)
from training.place_corpora import fold_of, read_samples

FOLDS = 3
# Each fit leaves out one line, with every copy that is made of those corpora.
LEFT_OUT = (
    ("lgl", "headlines-fr", "headlines-ru"),
    ("tr-news", "headlines-it", "headlines-india", "aid-workers"),
    ("geocorpora", "headlines-pt", "headlines-reuters"),
    ("headlines-rss", "headlines-ar"),
)


class Scores:
    def __init__(self, gazetteer=None):
        self.gazetteer = gazetteer or shipped_gazetteer()
        self.mentions, self.stories = defaultdict(list), defaultdict(list)

    def add(self, corpus, resolved, weights, counts=lambda _: True):
        gazetteer = self.gazetteer
        if corpus.toponyms:
            for scanned, mention, place, confidence, _ in resolved:
                if confidence < PlaceSettings().min_confidence or not counts(corpus.stories[scanned.story]):
                    continue
                # GeoCorpora does not mark demonyms. Its figure is that of the default settings, so they count as wrong.
                if is_labelled(corpus, scanned, mention) or corpus.name == "geocorpora":
                    gold = toponym_at(corpus, scanned, mention)
                    is_right = gold and agrees(gazetteer.place(place), gold)
                    self.mentions[corpus.name].append(id(gold) if is_right else None)
            return
        offered = dict(scenes_by_story(resolved, gazetteer))
        for number, (story, gold) in enumerate(zip(corpus.stories, corpus.scenes, strict=True)):
            if gold and counts(story):
                self.stories[corpus.name].append(
                    (best_location(offered.get(number, []), gazetteer, weights.story), gold)
                )

    def show(self, label, training_sets):
        print(f"\n{label}")
        for corpus in (training_set.corpus for training_set in training_sets):
            if found := self.mentions[corpus.name]:
                right = len(set(found) - {None})
                gold = sum(not row.get("optional") for rows in corpus.toponyms.values() for row in rows)
                figures = {"P": right / len(found), "R": right / gold, "F1": 2 * right / (gold + len(found))}
            elif self.stories[corpus.name]:
                figures = story_figures(self.stories[corpus.name])
            else:
                continue
            print(
                f"  {corpus.name:44}", "  ".join(f"{name} {value:.3f}" for name, value in figures.items()), flush=True
            )


def story_figures(pairs):
    def names(location):
        return [bare_key(name_key(name)) for name in location.names] if location else [None]

    def gold_names(gold):
        return [bare_key(name_key(spellings[0])) for spellings in gold["place"]]

    figures = {
        "names a gold place": [names(found)[0] in gold_names(gold) for found, gold in pairs],
        "in the gold's widest": [gold_names(gold)[-1] in names(found) for found, gold in pairs],
        "none": [found is None for found, _ in pairs],
        f"within {SCENE_KM} km": [
            bool(found) and is_within(found, gold, SCENE_KM) for found, gold in pairs if "lat" in gold
        ],
    }
    return {f"{name} (of {len(values)})": np.mean(values) for name, values in figures.items() if values}


@cache
def prepared(data):
    return prepare(data)


def shipped(data):
    scores, weights = Scores(), shipped_weights()
    for corpus, _ in prepared(data):
        scores.add(corpus, resolve_stories(corpus.stories, shipped_gazetteer(), weights, silent), weights)
    scores.show("The shipped weights, in sample", prepared(data))


def unseen(data):
    scores, training_sets = Scores(), prepared(data)
    for fold in range(FOLDS):

        def is_held_out(story, fold=fold):
            return fold_of(story, FOLDS) == fold

        weights, resolutions = fit(training_sets, lambda story: not is_held_out(story))
        for resolution in resolutions:
            scores.add(resolution.corpus, resolution.resolved(weights.referent, weights.verdict), weights, is_held_out)
    scores.show(f"Cross-validated in {FOLDS} folds", training_sets)


def left_out(data):
    scores = Scores()
    for names in LEFT_OUT:
        weights, _ = fit([one for one in prepared(data) if not one.corpus.name.startswith(names)])
        for training_set in (one for one in prepared(data) if one.corpus.name.startswith(names)):
            resolved = Resolution(training_set, weights.mention).resolved(weights.referent, weights.verdict)
            scores.add(training_set.corpus, resolved, weights)
    scores.show("Each with its whole corpus left out", prepared(data))


def arabic(data):
    scores, weights, corpus = Scores(), shipped_weights(), read_samples(data / "headlines-ar")["second"]
    scores.add(corpus, resolve_stories(corpus.stories, shipped_gazetteer(), weights, silent), weights)
    scores.show("A sample on which nothing was fitted", [TrainingSet(corpus, [])])


PARTS = {part.__name__: part for part in (shipped, unseen, left_out, arabic)}


if __name__ == "__main__":
    folder, chosen = data_and_parts(__doc__, PARTS)
    for name in chosen:
        PARTS[name](folder)
