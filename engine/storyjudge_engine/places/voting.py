"""Lets the names in an article, a story and an outlet vote for each other's referents."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from storyjudge_engine.learning.arrays import dense_labels
from storyjudge_engine.places.gazetteer import PARENTS, Gazetteer
from storyjudge_engine.places.referents import STAGE, Referents
from storyjudge_engine.places.scanning import ScannedArticle
from storyjudge_engine.places.schema import NONE, Level, Table
from storyjudge_engine.places.weights import Evidence
from storyjudge_engine.progress import Progress
from storyjudge_engine.text.terms import factorize

# Nearness is sharing a cell of a grid. Several shifted grids soften the cells' edges.
_GRIDS = {"near": (1.2, 3), "in reach": (6.0, 2)}  # Degrees, and shifts.
_CAUTION = 3  # Votes for nowhere, so that a share of very few votes stays small.


class _Ballot:
    """Sums, for each row, the votes that other names in its group cast in its zone."""

    def __init__(self, group: Table, named_group: Table, zone: Table) -> None:
        self._counts = zone != NONE
        width = int(zone.max()) + 2
        self._all, self._own = (dense_labels(one * width + zone) for one in (group, named_group))

    def count(self, votes: Table) -> Table:
        others = np.bincount(self._all, votes)[self._all] - np.bincount(self._own, votes)[self._own]
        return np.asarray(others.clip(0) * self._counts, np.float32)


class Voting:
    def __init__(
        self, scanned_articles: Sequence[ScannedArticle], referents: Referents, gazetteer: Gazetteer, progress: Progress
    ) -> None:
        self._progress = progress
        self._level = gazetteer.places["level"][referents.place]
        zones = {name: [gazetteer.places[name][referents.place]] for name in PARENTS}
        lat, lon = (gazetteer.places[name][referents.place] for name in ("lat", "lon"))
        for name, (degrees, shifts) in _GRIDS.items():
            local = self._level <= (Level.DISTRICT if name == "near" else Level.REGION)
            zones[name] = [np.where(local, _cells(lat, lon, degrees, n / shifts), NONE) for n in range(shifts)]
        zones["anywhere"] = [np.zeros(len(lat), int)]
        groups = {
            "article": (np.arange(len(scanned_articles)), (*PARENTS, "near", "in reach")),
            "story": (_numbered(one.story for one in scanned_articles), ("region", "near")),
            "outlet": (
                _numbered(one.article.source or number for number, one in enumerate(scanned_articles)),
                ("anywhere", "region", "country", "near", "in reach"),
            ),
            "collection": (_numbered(one.lang for one in scanned_articles), ("anywhere", "country")),
        }
        self._ballots: dict[tuple[str, str], list[_Ballot]] = {}
        scanned = np.array([usage.scanned for usage in referents.usages])
        for voters, (numbers, kinds) in groups.items():
            group = numbers[scanned]
            named = _numbered(zip(group.tolist(), (usage.name.key for usage in referents.usages), strict=True))
            for kind in kinds:
                progress(STAGE)
                self._ballots[voters, kind] = [
                    _Ballot(group[referents.usage], named[referents.usage], zone) for zone in zones[kind]
                ]
        # Where one of an outlet's articles says which Ferguson it means, its others mostly mean the same.
        namesakes = _numbered((scanned_articles[one.scanned].article.source, one.name.key) for one in referents.usages)
        self._ballots["namesakes", "place"] = [_Ballot(namesakes[referents.usage], referents.usage, referents.place)]

    def evidence(self, votes: Table) -> Evidence:
        """`votes` is each row's chance of being what its article means."""
        found = {}
        for level in (Level.DISTRICT, Level.REGION, Level.COUNTRY):
            kind = level.name.lower()
            found[f"its {kind} is named"] = _some(self._count("article", kind, votes * (self._level == level)))
        for kind in ("region", "country", "near", "in reach"):
            found[f"article: {kind}"] = np.log1p(self._count("article", kind, votes))
        found["article: any near"] = _some(np.expm1(found["article: near"]))
        for kind in ("region", "near"):
            others = self._count("story", kind, votes) - np.expm1(found[f"article: {kind}"])
            found[f"story: {kind}"] = _some(others.clip(0))
        for voters, kinds in (("outlet", ("region", "country", "near", "in reach")), ("collection", ("country",))):
            turnout = self._count(voters, "anywhere", votes) + _CAUTION
            for kind in kinds:
                found[f"{voters}: {kind}"] = np.sqrt(self._count(voters, kind, votes) / turnout)
        settled = np.maximum(found["its region is named"], found["article: any near"])
        found["namesakes: settled"] = _some(self._count("namesakes", "place", votes * settled))
        found["namesakes: all"] = np.log1p(self._count("namesakes", "place", votes)) / 3
        return found

    def _count(self, voters: str, kind: str, votes: Table) -> Table:
        self._progress(STAGE)
        ballots = self._ballots[voters, kind]
        return np.asarray(sum(ballot.count(votes) for ballot in ballots) / len(ballots))


def _numbered(values: Iterable[Hashable]) -> Table:
    return factorize(values)[0].astype(np.int64)  # Wide enough to be multiplied by a count of zones.


def _cells(lat: Table, lon: Table, degrees: float, shift: float) -> Table:
    row, column = ((angle / degrees + shift).astype(int) for angle in (lat + 90, lon + 180))
    return np.asarray(row * 1000 + column)


def _some(votes: Table) -> Table:
    """The first vote counts most."""
    return np.asarray(1 - np.exp(-2 * votes))
