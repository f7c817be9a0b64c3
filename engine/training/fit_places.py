"""Fits places/weights.json.

    python -m training.fit_places DATA

DATA needs lgl and tr-news with gold-places.jsonl, and gun-violence, satp and muc4 with gold-events.jsonl.
Run count_habits first. tests/benchmarks/places_accuracy.py cross-validates this fit.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from storyjudge.evaluation.similarity import kilometres
from storyjudge_engine.learning.linear import BIAS, LinearModel
from storyjudge_engine.places.bearers import Bearers, Usage, list_bearers
from storyjudge_engine.places.gazetteer import Place, open_gazetteer
from storyjudge_engine.places.mentions import Mention
from storyjudge_engine.places.reading import Reading, read_stories
from storyjudge_engine.places.resolving import Resolved, choose, plausible, verdicts, winners_evidence
from storyjudge_engine.places.scenes import scenes_by_story
from storyjudge_engine.places.schema import Table
from storyjudge_engine.places.spelling import bare_key, name_key
from storyjudge_engine.places.voting import Election
from storyjudge_engine.places.weights import WEIGHTS_FILE, Weights, shares
from storyjudge_engine.progress import silent
from storyjudge_engine.records import Article
from training.corpora import (
    Row,
    data_folder,
)
from training.place_corpora import Corpus, in_capitals, read_events, read_toponyms, without_outlets

SCENE_KM = 50
WEIGHT = {
    "lgl": 0.5,
    "tr-news": 1.0,
    "lgl without outlets": 0.5,
    "tr-news without outlets": 1.5,
    "gun-violence": 0.5,
    "satp": 0.3,
    "muc4": 0.3,
}
CAPITALS_WEIGHT = 0.25
SCENE_NAME_WEIGHT = 0.3  # A name in a story's gold scene is a place, but the story's other names are not labelled.
SPEAKS_FOR = re.compile(
    r"^(article|story|outlet|collection)\b|is named|is spoken|^called|^listed|container$|^size of|^town$|^town |"
    r"^(before|after) (locative|near|town|division)|^home size|^region size|^fame|^chance|^around what|^usual|^ends an"
)
SPEAKS_AGAINST = re.compile(r"name (before|after|and)|^age|^number before|common|^only a|^never alone|^after speech")
STARTING_LINE = {"size of town": 1.0, "size of division": 1.0, "is country": 4.0, "inside its container": 4.0}

Known = Callable[[list[Article]], bool]  # Whether a story's labels may be used.


class Lesson(NamedTuple):
    corpus: Corpus
    readings: list[Reading]

    @property
    def weight(self) -> float:
        return WEIGHT.get(self.corpus.name, CAPITALS_WEIGHT)


class Example(NamedTuple):
    evidence: Mapping[str, float]
    right: bool
    weight: float


class Contest(NamedTuple):
    """Rivals, of which at least one is right."""

    evidence: Sequence[Mapping[str, float]]
    right: Sequence[bool]
    weight: float


def prepare(data: Path) -> list[Lesson]:
    labelled = [read_toponyms(data / name) for name in ("lgl", "tr-news")]
    events = [read_events(data / "gun-violence"), read_events(data / "satp", 1500), read_events(data / "muc4", 500)]
    corpora = [*labelled, *map(without_outlets, labelled), *map(in_capitals, labelled), *events]
    return [Lesson(corpus, list(read_stories(corpus.stories, open_gazetteer(), silent))) for corpus in corpora]


def logistic_line(examples: Sequence[Example]) -> LinearModel:
    """A yes-or-no question is a contest against a rival without evidence."""
    return ranking_line(
        [Contest([{BIAS: 1, **one}, {}], [right, not right], weight) for one, right, weight in examples]
    )


def bounds(name: str) -> tuple[float | None, float | None]:
    """The corpora are mostly American. Fixing the signs that are beyond doubt keeps their quirks out of the weights."""
    own = name.removeprefix("bearer: ").removeprefix("somewhere ")
    return (0 if SPEAKS_FOR.search(own) else None, 0 if SPEAKS_AGAINST.search(own) else None)


def ranking_line(contests: Sequence[Contest], penalty: float = 1) -> LinearModel:
    """Maximises the chance that a softmax gives to the right rivals together."""
    columns = DictVectorizer()
    table = columns.fit_transform([rival for contest in contests for rival in contest.evidence])
    names = columns.feature_names_
    right = np.concatenate([contest.right for contest in contests])
    groups = np.repeat(np.arange(len(contests)), [len(contest.right) for contest in contests])
    weights = np.array([contest.weight for contest in contests])

    def loss(line: Table) -> tuple[float, Table]:
        chances = shares(table @ line, groups)
        won = np.bincount(groups, chances * right) + 1e-12
        slope = (weights[groups] * chances * (1 - right / won[groups])) @ table
        return penalty * line @ line / 2 - weights @ np.log(won), penalty * line + slope

    fitted = minimize(loss, np.zeros(table.shape[1]), jac=True, method="L-BFGS-B", bounds=list(map(bounds, names))).x
    return dict(zip(names, fitted, strict=True))


def toponym_at(corpus: Corpus, reading: Reading, mention: Mention) -> Row | None:
    gold = [] if mention.in_title else corpus.toponyms.get(reading.article.id, [])
    return next((row for row in gold if row["start"] < mention.end and mention.start < row["end"]), None)


def is_within(place: Place, gold: Row, radius: float) -> bool:
    distance = kilometres({"lat": place.lat, "lon": place.lon}, gold)
    return distance is not None and distance <= radius


def labelled_mentions(
    lesson: Lesson, reading: Reading, mentions: Sequence[Mention], known: Known
) -> Iterator[tuple[Mention, Row | None, float]]:
    """Those whose truth is known, each with its gold toponym or scene if it is a place, and its weight."""
    corpus, scene = lesson.corpus, lesson.corpus.scenes[reading.story]
    if not known(corpus.stories[reading.story]):
        return
    if corpus.toponyms:
        yield from ((one, toponym_at(corpus, reading, one), lesson.weight) for one in mentions if not one.in_title)
    elif scene:
        names = {name_key(spellings[0]) for spellings in scene["place"][:-1]}
        named = [one for one in mentions if one.name.key in names]
        yield from ((one, scene, lesson.weight * SCENE_NAME_WEIGHT / len(named)) for one in named)


def agrees(place: Place, gold: Row) -> bool:
    """With a toponym by distance, and with a scene by lying in its widest division."""
    if "radius_km" in gold:
        return is_within(place, gold, gold["radius_km"])
    return name_key(gold["place"][-1][0]) in map(name_key, place.names[1:])


def right_bearers(corpus: Corpus, reading: Reading, usage: Usage) -> list[bool]:
    """From a labelled mention, or else from the story's gold scene when that has the usage's name."""
    toponym = next(filter(None, (toponym_at(corpus, reading, mention) for mention in usage.mentions)), None)
    scene = corpus.scenes[reading.story]
    if toponym:
        places = [open_gazetteer().place(row) for row in usage.name.places]
        is_town = toponym["radius_km"] < 200  # The gold allows all else a wider radius.
        alike = [is_within(one, toponym, toponym["radius_km"]) and (one.level == "town") == is_town for one in places]
        closest = [good and is_within(one, toponym, SCENE_KM) for one, good in zip(places, alike, strict=True)]
        return closest if any(closest) else alike
    if scene and len(scene["place"]) > 1 and name_key(scene["place"][0][0]) == usage.name.key:
        places = [open_gazetteer().place(row) for row in usage.name.places]
        return [agrees(one, scene) and one.level in ("town", "district") for one in places]
    return []


def right_scenes(places: Sequence[Place], gold: Row) -> list[bool]:
    """The most specific of the gold's names that the story offers. Failing that, what is near its point."""
    for spellings in gold["place"]:
        wanted = {bare_key(name_key(name)) for name in spellings}
        if any(named := [bare_key(name_key(place.names[0])) in wanted for place in places]):
            return named
        if any(near := [place.level == "town" and is_within(place, gold, SCENE_KM) for place in places]):
            return near
    return []


class Study:
    """A lesson's bearers and votes, given the weights for mentions."""

    def __init__(self, lesson: Lesson, line: LinearModel) -> None:
        self.lesson, self.corpus, self.gazetteer = lesson, lesson.corpus, open_gazetteer()
        self.readings = [plausible(reading, line) for reading in lesson.readings]
        self.bearers: Bearers = list_bearers(self.readings, self.gazetteer, silent)
        self.election = Election(self.readings, self.bearers, self.gazetteer, silent)
        self.right = [right_bearers(self.corpus, self.readings[use.reading], use) for use in self.bearers.usages]

    def bearer_contests(self, line: LinearModel, known: Known) -> Iterator[Contest]:
        evidence = choose(self.bearers, self.election, line).evidence
        table = np.column_stack(list(evidence.values()))
        starts = np.searchsorted(self.bearers.usage, np.arange(len(self.right)))
        for usage, right, start in zip(self.bearers.usages, self.right, starts, strict=True):
            if any(right) and not all(right) and known(self.corpus.stories[self.readings[usage.reading].story]):
                rivals = [dict(zip(evidence, row, strict=True)) for row in table[start : start + len(right)].tolist()]
                yield Contest(rivals, right, self.lesson.weight)

    def verdict_examples(self, line: LinearModel, known: Known) -> Iterator[Example]:
        places, evidence = winners_evidence(self.bearers, choose(self.bearers, self.election, line), self.gazetteer)
        for number, usage in enumerate(self.bearers.usages):
            reading = self.readings[usage.reading]
            for mention, gold, weight in labelled_mentions(self.lesson, reading, usage.mentions, known):
                right = gold is not None and agrees(self.gazetteer.place(places[number]), gold)
                support = {name: float(column[number]) for name, column in evidence.items()}
                yield Example(mention.evidence | support, right, weight)

    def resolved(self, bearer: LinearModel, verdict: LinearModel) -> list[Resolved]:
        choice = choose(self.bearers, self.election, bearer)
        return verdicts(self.readings, self.bearers, choice, self.gazetteer, verdict, silent)

    def scene_contests(self, bearer: LinearModel, verdict: LinearModel, known: Known) -> Iterator[Contest]:
        for story, scenes in scenes_by_story(self.resolved(bearer, verdict), self.gazetteer):
            if (gold := self.corpus.scenes[story]) and known(self.corpus.stories[story]):
                right = right_scenes([self.gazetteer.place(scene.place) for scene in scenes], gold)
                if any(right) and not all(right):
                    yield Contest([scene.evidence for scene in scenes], right, self.lesson.weight)


def fit(lessons: Sequence[Lesson], known: Known = lambda _: True) -> tuple[Weights, list[Study]]:
    """Each stage is fitted on what the stages before it give."""
    mention = logistic_line(
        [
            Example(one.evidence, gold is not None, weight)
            for lesson in lessons
            for reading in lesson.readings
            for one, gold, weight in labelled_mentions(lesson, reading, reading.mentions, known)
        ]
    )
    studies = [Study(lesson, mention) for lesson in lessons]
    bearer: LinearModel = STARTING_LINE
    for _ in range(2):  # The votes depend on the weights that they help to fit.
        bearer = ranking_line([contest for study in studies for contest in study.bearer_contests(bearer, known)], 0.5)
    verdict = logistic_line([example for study in studies for example in study.verdict_examples(bearer, known)])
    located = [study for study in studies if not study.corpus.toponyms]
    story = ranking_line([one for study in located for one in study.scene_contests(bearer, verdict, known)])
    return Weights(mention, bearer, verdict, story), studies


def main(data: Path) -> None:
    weights, _ = fit(prepare(data))
    rounded = {
        stage: {name: round(float(weight), 3) for name, weight in line.items()}
        for stage, line in weights._asdict().items()
    }
    WEIGHTS_FILE.write_text(json.dumps(rounded, indent=1, sort_keys=True) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(data_folder(__doc__))
