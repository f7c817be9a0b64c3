"""Describes groups of mentions, and pairs of groups, for the model that links them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from math import floor, log1p
from typing import NamedTuple

import numpy as np
from scipy import sparse

from storyjudge_engine.detectors.events.extraction import TITLE, lead_length
from storyjudge_engine.detectors.events.fusion.evidence import prominence
from storyjudge_engine.detectors.events.fusion.figures import each_articles_own, figures
from storyjudge_engine.detectors.events.incident_mention import HARMS, IncidentMention
from storyjudge_engine.detectors.events.taxonomy import TYPES
from storyjudge_engine.detectors.events.wording import STATUSES, opening_passages
from storyjudge_engine.learning.arrays import (
    Floats,
    Ints,
    Sparse,
    membership,
    row_sums,
    scale_columns,
    strongest,
    tally,
    unit_rows,
    unit_sparse_rows,
)
from storyjudge_engine.learning.neighbours import pair_similarities
from storyjudge_engine.places.gazetteer import Gazetteer
from storyjudge_engine.places.schema import NONE, Level
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.text.embeddings import token_sums
from storyjudge_engine.text.terms import document_frequencies, factorize
from storyjudge_engine.text.windows import publication_days
from storyjudge_engine.text.wording import content_stem
from storyjudge_engine.text.words import cased_words, lower, without_accents

Bag = Mapping[Hashable, float]
STAGE = "Grouping mentions"
_IN_WORDS = ("words", "meaning", "closest words", "words back")  # These mean nothing across languages.
_WEIGHED_BY_RARITY = ("words", "names", "places")
_FACTS = ("spot", "region", "country", "killed", "injured", "day", "victims", "numbers")
_UNSEEN = 300  # Mentions that a run is taken to lack, so that the words of a small run still count as rare.
_FEW = 3
_MOST_KEYS = 800
_TEXT = 1200  # Characters.
_FAMILIES = ("violence", "natural disaster", "man-made disaster")


class Profiles(NamedTuple):
    """A row for each group, with the sums over its mentions."""

    bags: dict[str, Sparse]
    meaning: Floats
    sums: dict[str, Floats]
    first: Floats  # Days since 1970, or NaN.
    last: Floats

    def grouped(self, labels: Ints) -> "Profiles":
        adding = membership(labels)
        first, last = np.full((2, adding.shape[0]), np.nan)
        np.fmin.at(first, labels, self.first)
        np.fmax.at(last, labels, self.last)
        bags = {name: _trimmed(adding @ bag) for name, bag in self.bags.items()}
        return Profiles(
            bags, adding @ self.meaning, {name: adding @ one for name, one in self.sums.items()}, first, last
        )


def _trimmed(bags: Sparse) -> Sparse:
    """Or an incident with thousands of reports would be slow to compare."""
    return strongest(bags, _MOST_KEYS) if np.diff(bags.indptr).max() > _MOST_KEYS else bags


def make_profiles(
    mentions: Sequence[IncidentMention],
    languages: Mapping[str, str],
    stories: Mapping[str, int],
    gazetteer: Gazetteer,
    progress: Progress,
) -> Profiles:
    """One for each mention, of which there must be some. The mappings are by article id."""
    rows: list[dict[str, Bag]] = []
    for mention in paced(mentions, STAGE, progress):
        key = mention.article.id
        story: Bag = {stories[key]: 1.0} if mention.is_main and key in stories else {}
        known = _words(mention, languages[key]) | _places(mention, gazetteer) | _facts(mention)
        rows.append(known | {"language": {languages[key]: 1.0}, "story": story})
    bags = {name: _table([row[name] for row in rows]) for name in rows[0]}
    for name in _WEIGHED_BY_RARITY:
        rarity = np.log((len(rows) + _UNSEEN) / (document_frequencies(bags[name]) + 2))
        bags[name] = unit_sparse_rows(scale_columns(bags[name], rarity))
    texts = [mention.aside or " ".join(opening_passages(mention.article)) for mention in mentions]
    sums = {
        "size": np.ones(len(mentions)),
        "full": np.array([len(text) > 250 for text in texts], float),
        "aside": np.array([not mention.is_main for mention in mentions], float),
        **{status: np.array([mention.statuses.get(status, 0) for mention in mentions]) for status in STATUSES},
        **{family: np.array([row["family"].get(family, 0) for row in rows], float) for family in _FAMILIES},
        "toll": np.array([log1p(max(row["killed"], default=0)) for row in rows]),  # type: ignore[type-var, arg-type]
    }
    days = publication_days([mention.article for mention in mentions])
    meaning = unit_rows(token_sums(texts, progress))
    return Profiles(bags, meaning, sums, days, days)


def _table(bags: Sequence[Bag]) -> Sparse:
    columns, keys = factorize(key for bag in bags for key in bag)
    rows = np.repeat(np.arange(len(bags)), list(map(len, bags)))
    values = np.array([value for bag in bags for value in bag.values()], np.float32)
    return tally(rows, columns, (len(bags), len(keys) + 1), values)


def _largest(pairs: Iterable[tuple[Hashable, float]]) -> Bag:
    bag: defaultdict[Hashable, float] = defaultdict(float)
    for key, value in pairs:
        bag[key] = max(bag[key], value)
    return bag


def _words(mention: IncidentMention, lang: str) -> dict[str, Bag]:
    article = mention.article
    passages = [(mention.aside, 1.0)] if mention.aside else [(article.title, 1.0), (article.text[:_TEXT], 0.6)]
    stems, names = [], []
    for passage, weight in passages:
        words = cased_words(passage)
        has_case = sum(word[0].islower() for word in words) * 3 > len(words)
        for word in words:
            if stem := content_stem(word, lang) or (word if word.isdigit() else ""):
                stems.append((stem, weight))
                if has_case and word[0].isupper():
                    names.append((without_accents(lower(word))[:6], weight))
    numbers = _largest((stem, weight) for stem, weight in stems if stem.isdigit() and len(stem) < 4)
    return {"words": _largest(stems), "names": _largest(names), "numbers": numbers}


def _places(mention: IncidentMention, gazetteer: Gazetteer) -> dict[str, Bag]:
    zones: dict[str, list[tuple[Hashable, float]]] = {"places": [], "spot": [], "region": [], "country": []}
    for toponym in mention.toponyms:
        weight = toponym.confidence * (
            0.4 if {"demonym", "dateline"} & {*toponym.marks} and not toponym.in_title else 1
        )
        weight *= 0.5 if "demonym" in toponym.marks else 1
        weight /= 1 if toponym.in_title or mention.aside else 1 + toponym.start / 500
        row = gazetteer.places[toponym.place]
        zones["places"].append((toponym.place, weight))
        zones["region"] += [(int(row["region"]), weight)] if row["region"] != NONE else []
        zones["country"] += [(int(row["country"]), weight)] if row["country"] != NONE else []
        if row["level"] <= Level.DISTRICT:
            # Two shifted grids soften the edges of their cells.
            cells = [(shift, floor(row["lat"] / 0.6 + shift), floor(row["lon"] / 0.6 + shift)) for shift in (0, 0.5)]
            zones["spot"] += [(cell, weight / 2) for cell in cells]
    return {name: _largest(pairs) for name, pairs in zones.items()}


def _facts(mention: IncidentMention) -> dict[str, Bag]:
    families: defaultdict[Hashable, float] = defaultdict(float)
    for name, chance in mention.types.items():
        families[TYPES.root(name)] += chance
    reach = lead_length(mention.article) if mention.is_main else 1000
    _, (phrases, signals, days) = mention.report
    victims = [one for one in phrases if one.role in HARMS and one.sentence <= reach and one.concept != "person"]
    return {
        **{
            slot: {one.value: 1.0 for one in each_articles_own(figures([mention.report], slot))}
            for slot in ("killed", "injured")
        },
        "day": _largest(
            (day.day, prominence(day.sentence)) for day in days if "event" in day.marks and "said" not in day.marks
        ),
        "victims": {one.concept: 1.0 for one in victims if one.concept},
        "type": dict(mention.types.items()),
        "kin": _largest(_kin(mention.types)),
        "family": families,
        "type words": {one.name: 1.0 for one in signals if one.kind != "cue" and TITLE <= one.sentence <= reach},
        "article": {mention.article.id: 1.0},
        "source": {mention.article.source or mention.article.id: 1.0},
    }


def _kin(types: Mapping[str, float]) -> Iterator[tuple[Hashable, float]]:
    for name, chance in types.items():
        yield from ((wider, chance) for wider in [name, *TYPES.ancestors(name)][:-1])


def search_vectors(groups: Profiles) -> Sparse:
    """Unit rows under which a group's likely partners are among its nearest."""
    shares = {
        "words": 0.45,
        "names": 0.1,
        "places": 0.2,
        "region": 0.05,
        "country": 0.05,
        "kin": 0.1,
        "killed": 0.05,
        "story": 0.1,
    }
    return sparse.hstack([unit_sparse_rows(groups.bags[name]) * share**0.5 for name, share in shares.items()], "csr")


def pair_features(groups: Profiles, small: Ints, large: Ints) -> dict[str, Floats]:
    """For pairs of groups, of which the second is the larger or the earlier."""
    size = groups.sums["size"]
    features = {name: pair_similarities(unit_sparse_rows(bag), small, large) for name, bag in groups.bags.items()}
    features["meaning"] = pair_similarities(unit_rows(groups.meaning), small, large)
    # A word that one of many reports uses is lost in their sum, but may be all that a follow-up repeats.
    words = groups.bags["words"]
    features["closest words"] = _covered(words, small, large)
    features["words back"] = _covered(words, large, small)
    for name in (*_FACTS, "names", "type words"):
        known = row_sums(groups.bags[name]).clip(0, 1)
        both = known[small] * known[large]
        covered = np.maximum(_covered(groups.bags[name], small, large), features[name])
        features[f"{name} agrees"], features[f"{name} differs"] = both * covered, both * (1 - covered)
    features["same act and place"] = features["kin"] * np.maximum(features["spot agrees"], features["places"])
    features["same act and toll"] = features["kin"] * features["killed"] * features["country agrees"]
    features["other act"] = _other_act(groups, small, large, features["kin"])
    located = row_sums(groups.bags["country"]).clip(0, 1)
    features["small is located"], features["large is located"] = located[small], located[large]
    tolls = groups.sums["toll"] / np.maximum(row_sums(groups.bags["killed"]), 1)
    lower_toll = np.minimum(tolls[small], tolls[large])
    features["shared toll"] = features["killed agrees"] * lower_toll.clip(0, 3)
    features["tolls apart"] = (lower_toll > 0) * np.abs(tolls[small] - tolls[large]).clip(0, 3)
    features["higher toll"] = np.maximum(tolls[small], tolls[large]).clip(0, 5) / 3
    first, last = groups.first, groups.last
    gap = np.maximum(first[small] - last[large], first[large] - last[small]).clip(0, 60)
    features["gap"] = np.log1p(np.nan_to_num(gap, nan=1))
    # A town may have two shootings in two days, but hardly two floods or two collapses.
    is_violent = np.maximum(*(groups.sums["violence"][rows] / size[rows] for rows in (small, large)))
    is_close = np.exp(-np.nan_to_num(gap, nan=3) / 3)
    features["same disaster"] = features["kin"] * features["spot agrees"] * is_close * (1 - is_violent)
    features["same tolls"] = features["killed agrees"] * features["shared toll"] / 3 + features["injured agrees"]
    features["same tolls"] *= features["kin"] * is_close * (1 - features["region differs"])
    lag = np.nan_to_num(first[small] - first[large]).clip(-60, 60)
    features["later"], features["earlier"] = np.log1p(lag.clip(0)), np.log1p((-lag).clip(0))
    features["toll fell"] = (lower_toll > 0) * (np.sign(lag) * (tolls[large] - tolls[small])).clip(0, 2)
    for side, rows in (("small", small), ("large", large)):
        features[f"{side} size"] = np.log(size[rows].clip(0, 50)) / 2
        for name in ("report", "follow-up", "none", "full", "aside", *_FAMILIES):
            features[f"{side} {name}"] = groups.sums[name][rows] / size[rows]
    features["story"] = _covered(groups.bags["story"], small, large)
    features["language"] = (features["language"] > 0.1).astype(np.float32)
    features["story of full texts"] = features["story"] * features["small full"] * features["large full"]
    # A storm or a flood strikes many places, and a full text names many. Other incidents are at one.
    is_local = 1 - np.minimum(features["small natural disaster"], features["large natural disaster"])
    features["other country"] = features["country differs"] * is_local
    elsewhere = features["spot differs"] * (1 - features["places"].clip(0, 1)) + features["region differs"] / 3
    features["other town"] = elsewhere * is_local * (1 - features["small full"])
    # Between lone reports, one of which names no place, like words are too little without a like name or toll.
    unplaced = (1 - located[small] * located[large]) * (size[large] <= _FEW)
    features["only words"] = unplaced * (1 - features["names agrees"]) * (1 - features["shared toll"].clip(0, 1))
    features["foreign names"] = features["names"] * (1 - features["language"])
    return in_any_language(features, features["language"])


def _other_act(groups: Profiles, small: Ints, large: Ints, kin: Floats) -> Floats:
    """How surely the types rule each other out. A storm may be a flood too, and a shooting a killing."""
    shares = {family: groups.sums[family] / groups.sums["size"] for family in ("violence", "natural disaster")}
    blurred = sum(share[small] * share[large] for share in shares.values())
    named = row_sums(groups.bags["type words"]).clip(0, 1)
    return np.asarray((1 - blurred - 2 * kin).clip(0) * named[small] * named[large])


def in_any_language(features: Mapping[str, Floats], same_language: Floats) -> dict[str, Floats]:
    muted = (*_IN_WORDS, "names differs", "source")
    return {**features, **{name: features[name] * same_language for name in muted}, "language": same_language}


def _covered(bags: Sparse, small: Ints, large: Ints) -> Floats:
    """The share of the first's weight that is on keys which the second has too."""
    shared = row_sums(bags[small].multiply(bags[large].minimum(0.3)).tocsr()) / 0.3
    return np.asarray(shared / np.maximum(row_sums(bags)[small], 1e-6), np.float32)
