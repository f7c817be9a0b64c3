"""Fits the four linear models of `places`. tests/benchmarks/places_accuracy.py cross-validates them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics import DistanceMetric

from storyjudge_engine.learning.linear import BIAS, LinearModel
from storyjudge_engine.places.gazetteer import Place, shipped_gazetteer
from storyjudge_engine.places.mentions import Mention
from storyjudge_engine.places.referents import Referents, Usage, list_referents
from storyjudge_engine.places.resolving import Resolved, choose, plausible, verdicts, winners_evidence
from storyjudge_engine.places.scanning import ScannedArticle, scan_stories
from storyjudge_engine.places.scenes import scenes_by_story
from storyjudge_engine.places.schema import Table
from storyjudge_engine.places.spelling import bare_key, name_key
from storyjudge_engine.places.voting import Voting
from storyjudge_engine.places.weights import BRIEF, POST, STYLES, Weights, group_softmax
from storyjudge_engine.progress import silent
from storyjudge_engine.records import Article
from training.corpora import Row
from training.place_corpora import (
    Corpus,
    alone,
    in_brief,
    in_capitals,
    in_title_case,
    read_events,
    read_posts,
    read_samples,
    read_toponyms,
    without_outlets,
)

SAMPLED = (*(f"headlines-{name}" for name in ("rss", "india", "reuters", "fr", "it", "pt", "ru", "ar")), "aid-workers")
CORPORA = ("lgl", "tr-news", "geocorpora", "gun-violence", "satp", "muc4", *SAMPLED)
SCENE_KM, EARTH_RADIUS_KM = 50, 6371
WEIGHT = {
    "lgl": 0.5,
    "tr-news": 1.0,
    "lgl without outlets": 0.5,
    "tr-news without outlets": 1.5,
    "gun-violence": 0.5,
    "satp": 0.3,
    "muc4": 0.3,
    "lgl in capitals": 0.25,
    "tr-news in capitals": 0.25,
    "headlines-rss alone in title case": 0.5,
    "headlines-rss namesakes alone in title case": 0.5,
}
STYLE_PENALTY = 2  # Times that on the general weights, to which a style's are thereby held close.
SCENE_NAME_WEIGHT = 0.3  # A name in a story's gold scene is a place, but the story's other names are not labelled.
SPEAKS_FOR = re.compile(
    r"^(article|story|outlet|collection)\b|is named|is spoken|^called|^listed|container$|^size of|^town$|^town |"
    r"^(before|after) (locative|near|town|division)|^home size|^region size|^fame|^chance|^around what|^usual|^ends an|"
    r"^address|^namesakes: settled|^locative here|^often called|^before reaches|^after incident"
)
SPEAKS_AGAINST = re.compile(
    r"name (before|after|and)|^age|^number before|common|^only a|^never alone|^after speech|"
    r"team$|^in sport|^trails here"
)
HAVERSINE = DistanceMetric.get_metric("haversine")
FIRST_MODEL = {"size of town": 1.0, "size of division": 1.0, "is country": 4.0, "inside its container": 4.0}

Known = Callable[[list[Article]], bool]  # Whether a story's labels may be used.


class TrainingSet(NamedTuple):
    corpus: Corpus
    scanned_articles: list[ScannedArticle]

    @property
    def weight(self) -> float:
        return WEIGHT.get(self.corpus.name, 1)


class Example(NamedTuple):
    evidence: Mapping[str, float]
    right: bool
    weight: float
    styles: tuple[str, ...] = ()


class Ranking(NamedTuple):
    """Rivals, of which at least one is right."""

    evidence: Sequence[Mapping[str, float]]
    right: Sequence[bool]
    weight: float
    styles: tuple[str, ...] = ()


def prepare(data: Path) -> list[TrainingSet]:
    labelled = [read_toponyms(data / name) for name in ("lgl", "tr-news")]
    events = [read_events(data / "gun-violence"), read_events(data / "satp", 1500), read_events(data / "muc4", 500)]
    corpora = [*labelled, *map(without_outlets, labelled), *map(in_capitals, labelled), *events]
    corpora += [in_brief(labelled[0]), read_posts(data / "geocorpora")]
    for name in SAMPLED:
        samples = read_samples(data / name)
        corpora.append(samples["random"])  # Never the second sample of Arabic, which is only for measuring.
        if "namesakes" in samples:
            corpora += [samples["namesakes"], alone(samples["namesakes"])]
            corpora += [in_title_case(alone(sample)) for sample in samples.values()]
    return [TrainingSet(corpus, list(scan_stories(corpus.stories, shipped_gazetteer(), silent))) for corpus in corpora]


def fit_binary(examples: Iterable[Example]) -> LinearModel:
    """A yes-or-no question is a contest against a rival without evidence."""
    return fit_ranking(
        [Ranking([{BIAS: 1, **one}, {}], [right, not right], weight, styles) for one, right, weight, styles in examples]
    )


def bounds(name: str) -> tuple[float | None, float | None]:
    """The corpora are mostly American. Fixing the signs that are beyond doubt keeps their quirks out of the weights."""
    own = name.removeprefix("referent: ").removeprefix("somewhere ")
    return (0 if SPEAKS_FOR.search(own) else None, 0 if SPEAKS_AGAINST.search(own) else None)


def fit_ranking(rankings: Sequence[Ranking], penalty: float = 1) -> LinearModel:
    """Maximises the chance that a softmax gives to the right rivals together.

    Each style has weights of its own, which are held close to the general ones (Daumé 2007, "Frustratingly Easy Domain
    Adaptation"). What is saved for a style is the difference.
    """
    columns = DictVectorizer()
    table = columns.fit_transform([rival for ranking in rankings for rival in ranking.evidence])
    names = columns.feature_names_
    right = np.concatenate([ranking.right for ranking in rankings])
    groups = np.repeat(np.arange(len(rankings)), [len(ranking.right) for ranking in rankings])
    weights = np.array([ranking.weight for ranking in rankings])
    styles = [style for style in STYLES if any(style in ranking.styles for ranking in rankings)]
    in_style = np.array([[True, *(style in ranking.styles for style in styles)] for ranking in rankings])[groups]
    penalties = penalty * np.array([1, *[STYLE_PENALTY] * len(styles)])

    def differences(whole: Table) -> Table:
        """The optimiser works on each style's whole weights, so that the bounds on signs hold for them too."""
        return np.asarray(whole.reshape(len(names), -1) @ to_differences)

    to_differences = np.eye(1 + len(styles))
    for at, style in enumerate(styles, 1):
        to_differences[1 + styles.index(BRIEF) if style == POST else 0, at] = -1

    def loss(whole: Table) -> tuple[float, Table]:
        model = differences(whole)
        chances = group_softmax((table @ model * in_style).sum(axis=1), groups)
        won = np.bincount(groups, chances * right) + 1e-12
        slope = table.T @ (in_style * (weights[groups] * chances * (1 - right / won[groups]))[:, None])
        cost = (penalties * model**2).sum() / 2 - weights @ np.log(won)
        return cost, ((penalties * model + slope) @ to_differences.T).ravel()

    limits = [bounds(name) for name in names for _ in penalties]
    fitted = minimize(loss, np.zeros(len(limits)), jac=True, method="L-BFGS-B", bounds=limits, tol=1e-8).x
    features = [f"{prefix}{name}" for name in names for prefix in ("", *(f"{style}: " for style in styles))]
    return LinearModel.rounded(features, differences(fitted).ravel())


def is_labelled(corpus: Corpus, scanned: ScannedArticle, mention: Mention) -> bool:
    """Whether the corpus says if it is a place."""
    if scanned.article.id not in corpus.toponyms or (mention.in_title and not corpus.labels_titles):
        return False
    if gold := toponym_at(corpus, scanned, mention):
        return not gold.get("optional")
    return corpus.labels_demonyms or not mention.name.is_demonym


def toponym_at(corpus: Corpus, scanned: ScannedArticle, mention: Mention) -> Row | None:
    gold = (
        row for row in corpus.toponyms.get(scanned.article.id, []) if (row.get("field") == "title") == mention.in_title
    )
    return next((row for row in gold if row["start"] < mention.end and mention.start < row["end"]), None)


def is_within(place: Place, gold: Row, radius: float) -> bool:
    if gold.get("lat") is None:
        return False
    points = np.radians([[place.lat, place.lon], [gold["lat"], gold["lon"]]])
    return bool(EARTH_RADIUS_KM * HAVERSINE.pairwise(points)[0, 1] <= radius)


def labelled_mentions(
    training_set: TrainingSet, scanned: ScannedArticle, mentions: Sequence[Mention], known: Known
) -> Iterator[tuple[Mention, Row | None, float]]:
    """Those whose truth is known, each with its gold toponym or scene if it is a place, and its weight."""
    corpus, scene = training_set.corpus, training_set.corpus.scenes[scanned.story]
    if not known(corpus.stories[scanned.story]):
        return
    if corpus.toponyms:
        labelled = [one for one in mentions if is_labelled(corpus, scanned, one)]
        yield from ((one, toponym_at(corpus, scanned, one), training_set.weight) for one in labelled)
    elif scene:
        names = {name_key(spellings[0]) for spellings in scene["place"][:-1]}
        named = [one for one in mentions if one.name.key in names]
        yield from ((one, scene, training_set.weight * SCENE_NAME_WEIGHT / len(named)) for one in named)


def agrees(place: Place, gold: Row) -> bool:
    """With a toponym by distance, and with a scene by lying in its widest division."""
    if "radius_km" in gold:
        return is_within(place, gold, gold["radius_km"])
    return name_key(gold["place"][-1][0]) in map(name_key, place.names[1:])


def right_referents(corpus: Corpus, scanned: ScannedArticle, usage: Usage) -> list[bool]:
    """From a labelled mention, or else from the story's gold scene when that has the usage's name."""
    toponym = next(filter(None, (toponym_at(corpus, scanned, mention) for mention in usage.mentions)), None)
    scene = corpus.scenes[scanned.story]
    if toponym and not toponym.get("optional"):
        places = [shipped_gazetteer().place(row) for row in usage.name.places]
        is_town = toponym["radius_km"] < 200  # The gold allows all else a wider radius.
        alike = [is_within(one, toponym, toponym["radius_km"]) and (one.level == "town") == is_town for one in places]
        closest = [good and is_within(one, toponym, SCENE_KM) for one, good in zip(places, alike, strict=True)]
        return closest if any(closest) else alike
    if scene and len(scene["place"]) > 1 and name_key(scene["place"][0][0]) == usage.name.key:
        places = [shipped_gazetteer().place(row) for row in usage.name.places]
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


class Resolution:
    """A set's referents and votes, given the weights for mentions."""

    def __init__(self, training_set: TrainingSet, model: LinearModel) -> None:
        self.training_set, self.corpus, self.gazetteer = training_set, training_set.corpus, shipped_gazetteer()
        self.scanned_articles = plausible(training_set.scanned_articles, model)
        self.referents: Referents = list_referents(self.scanned_articles, self.gazetteer, silent)
        self.voting = Voting(self.scanned_articles, self.referents, self.gazetteer, silent)
        self.right = [
            right_referents(self.corpus, self.scanned_articles[use.scanned], use) for use in self.referents.usages
        ]

    def referent_rankings(self, model: LinearModel, known: Known) -> Iterator[Ranking]:
        evidence = choose(self.referents, self.voting, model).evidence
        table = np.column_stack(list(evidence.values()))
        starts = np.searchsorted(self.referents.usage, np.arange(len(self.right)))
        for usage, right, start in zip(self.referents.usages, self.right, starts, strict=True):
            scanned = self.scanned_articles[usage.scanned]
            if any(right) and not all(right) and known(self.corpus.stories[scanned.story]):
                rivals = [dict(zip(evidence, row, strict=True)) for row in table[start : start + len(right)].tolist()]
                yield Ranking(rivals, right, self.training_set.weight, scanned.styles)

    def verdict_examples(self, model: LinearModel, known: Known) -> Iterator[Example]:
        places, evidence = winners_evidence(self.referents, choose(self.referents, self.voting, model), self.gazetteer)
        for number, usage in enumerate(self.referents.usages):
            scanned = self.scanned_articles[usage.scanned]
            for mention, gold, weight in labelled_mentions(self.training_set, scanned, usage.mentions, known):
                right = gold is not None and agrees(self.gazetteer.place(places[number]), gold)
                support = {name: float(column[number]) for name, column in evidence.items()}
                yield Example(mention.evidence | support, right, weight, scanned.styles)

    def resolved(self, referent: LinearModel, verdict: LinearModel) -> list[Resolved]:
        choice = choose(self.referents, self.voting, referent)
        return verdicts(self.scanned_articles, self.referents, choice, self.gazetteer, verdict, silent)

    def scene_rankings(self, referent: LinearModel, verdict: LinearModel, known: Known) -> Iterator[Ranking]:
        for story, scenes in scenes_by_story(self.resolved(referent, verdict), self.gazetteer):
            if (gold := self.corpus.scenes[story]) and known(self.corpus.stories[story]):
                right = right_scenes([self.gazetteer.place(scene.place) for scene in scenes], gold)
                if any(right) and not all(right):
                    yield Ranking([scene.evidence for scene in scenes], right, self.training_set.weight)


def fit(training_sets: Sequence[TrainingSet], known: Known = lambda _: True) -> tuple[Weights, list[Resolution]]:
    """Each stage is fitted on what the stages before it give."""
    mention = fit_binary(
        Example(one.evidence, gold is not None, weight, scanned.styles)
        for training_set in training_sets
        for scanned in training_set.scanned_articles
        for one, gold, weight in labelled_mentions(training_set, scanned, scanned.mentions, known)
    )
    resolutions = [Resolution(training_set, mention) for training_set in training_sets]
    referent = LinearModel.rounded(FIRST_MODEL, FIRST_MODEL.values())
    for _ in range(2):  # The votes depend on the weights that they help to fit.
        rankings = [one for resolution in resolutions for one in resolution.referent_rankings(referent, known)]
        referent = fit_ranking(rankings, penalty=0.5)
    verdict = fit_binary(one for resolution in resolutions for one in resolution.verdict_examples(referent, known))
    located = [resolution for resolution in resolutions if any(resolution.corpus.scenes)]
    story = fit_ranking([one for resolution in located for one in resolution.scene_rankings(referent, verdict, known)])
    return Weights(mention, referent, verdict, story), resolutions


def train(data: Path) -> Weights:
    weights, _ = fit(prepare(data))
    return weights
