"""What the merge rule knows about a pair of groups: their likeness, their distance in time, and their rivals."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from storyjudge_engine.detectors.stories.learned.depth import Depth
from storyjudge_engine.detectors.stories.learned.groups import COMPARISONS, SIMILARITIES, Groups
from storyjudge_engine.learning.arrays import Bools, Floats, Ints, rank_within
from storyjudge_engine.text.windows import nearness

_WORDS, _RARE, _MEANING, _SHARED_WORDS = map(COMPARISONS.index, ("words", "rare", "meaning", "shared_words"))
_PARTICULARS = ("title_names", "lead_names", "lead_numbers")
_MOST_PEERS = 5000  # No labelled stream is busier.
_RIVALS = 6
_BATCH = 20_000

Evidence = dict[str, Floats]


class Links(NamedTuple):
    """The pairs of groups that are being considered."""

    first: Ints
    second: Ints
    similarities: Floats
    chances: Floats  # That the two are one story.

    def only(self, kept: Bools | Ints) -> "Links":
        return Links(self.first[kept], self.second[kept], self.similarities[kept], self.chances[kept])


class _Ranking(NamedTuple):
    """Each group's likest neighbours, likest first, padded with -1 and 0."""

    neighbours: Ints
    likeness: Floats

    @classmethod
    def of(cls, size: int, links: Links, likeness: Floats, wanted: Bools) -> "_Ranking":
        ends, others = np.concatenate([links.first, links.second]), np.concatenate([links.second, links.first])
        kept = wanted[ends]
        ends, others, values = ends[kept], others[kept], np.tile(likeness, 2)[kept]
        order, ranks = rank_within(ends, values)
        order, ranks = order[ranks < _RIVALS], ranks[ranks < _RIVALS]
        ranking = cls(np.full((size, _RIVALS), -1, np.int32), np.zeros((size, _RIVALS), np.float32))
        ranking.neighbours[ends[order], ranks] = others[order]
        ranking.likeness[ends[order], ranks] = values[order]
        return ranking

    def rivals(self, name: str, group: Ints, partner: Ints, likeness: Floats) -> Evidence:
        """How like the group its best and second best other neighbours are, and how crowded it is around it."""
        neighbours, top = self.neighbours[group], self.likeness[group]
        is_best, is_second = neighbours[:, 0] == partner, neighbours[:, 1] == partner
        best = np.where(is_best, top[:, 1], top[:, 0])
        return {
            f"{name}_rival": best,
            f"{name}_second_rival": np.where(is_best | is_second, top[:, 2], top[:, 1]),
            f"{name}_crowd": top[:, -1],
            f"{name}_margin": (likeness - best) / (np.abs(likeness) + np.abs(best) + 0.02),
        }

    def likeness_to(self, group: Ints, other: Ints) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", self.neighbours[group] == other[:, None], self.likeness[group]))


def gather_evidence(groups: Groups, depth: Depth, links: Links, chosen: Ints) -> Iterator[tuple[Ints, Evidence]]:
    """The evidence on the chosen links, in batches, each with its positions in `links`."""
    similar = links.similarities
    alike = 0.5 * similar[:, _WORDS] + 0.15 * similar[:, _RARE] + 0.35 * similar[:, _MEANING]
    timely = alike * nearness(groups.days[links.first] - groups.days[links.second])
    size = len(groups.sizes)
    wanted = np.zeros(size, bool)
    wanted[links.first[chosen]] = wanted[links.second[chosen]] = True
    any_time, in_time = _Ranking.of(size, links, alike, wanted), _Ranking.of(size, links, timely, wanted)
    crowding = np.linalg.norm(in_time.likeness, axis=1)
    traits = _traits(groups)

    for start in range(0, len(chosen), _BATCH):
        part = chosen[start : start + _BATCH]
        first, second = links.first[part], links.second[part]
        # The evidence must not depend on which of the two happens to come first.
        swap = (groups.sizes[first] - groups.sizes[second]) + (crowding[first] - crowding[second]) / 10 > 0
        small, large = np.where(swap, second, first), np.where(swap, first, second)
        evidence = _likeness(similar[part], traits["cohesion"][small] * traits["cohesion"][large])
        evidence |= _conflicts(groups, small, large, evidence)
        evidence |= _timing(groups, small, large)
        evidence |= {"alike": alike[part], "timely": timely[part]}
        evidence |= {name: np.full(len(part), value, np.float32) for name, value in depth._asdict().items()}
        evidence["size"] = np.log(groups.sizes[small] + groups.sizes[large]).clip(0, 6)
        for side, group, partner in (("small", small, large), ("large", large, small)):
            evidence |= {f"{side}_{name}": values[group] for name, values in traits.items()}
            evidence |= in_time.rivals(f"{side}_timely", group, partner, timely[part])
            evidence |= any_time.rivals(f"{side}_alike", group, partner, alike[part])
            best = in_time.neighbours[group, 0]
            rival = np.where(best == partner, in_time.neighbours[group, 1], best)
            evidence[f"{side}_rival_size"] = np.where(rival >= 0, traits["size"][rival], 0)
            evidence[f"{side}_rival_to_partner"] = in_time.likeness_to(partner, rival)
        theirs = zip(in_time.neighbours[small].T, in_time.likeness[small].T, strict=True)
        shared = sum(in_time.likeness_to(large, neighbour) * likeness for neighbour, likeness in theirs)
        evidence["shared_neighbours"] = shared / (crowding[small] * crowding[large] + 1e-3)
        yield part, evidence


def _traits(groups: Groups) -> Evidence:
    return {
        "size": np.log(groups.sizes).clip(0, 6),
        "alone": (groups.sizes == 1).astype(np.float32),
        "cohesion": groups.norms[:, _WORDS] / groups.sizes,
        "meaning_cohesion": groups.norms[:, _MEANING] / groups.sizes,
        "length": groups.length_sums / groups.sizes,
        "span": np.log1p(np.nan_to_num(groups.last - groups.first)).clip(0, 6),
    }


def _likeness(similar: Floats, cohesion: Floats) -> Evidence:
    evidence = {name: np.sqrt(similar[:, column]) for column, name in enumerate(SIMILARITIES[:-1])}
    # Cosine of the centres times both cohesions is the mean similarity over all pairs of articles.
    average = (0.6 * similar[:, _WORDS] + 0.4 * similar[:, _MEANING]) * cohesion
    evidence |= {"meaning": similar[:, _MEANING], "average": np.log(np.maximum(average, 0.005))}
    return evidence | {"shared_words": np.log1p(similar[:, _SHARED_WORDS])}


def _conflicts(groups: Groups, one: Ints, other: Ints, likeness: Evidence) -> Evidence:
    """Both groups give names, or figures, but not the same ones: another place, another toll."""
    evidence = {}
    for view in _PARTICULARS:
        amounts = groups.norms[:, SIMILARITIES.index(view)] / groups.sizes
        evidence[f"{view}_given"] = np.minimum(amounts[one], amounts[other])
        evidence[f"{view}_conflict"] = evidence[f"{view}_given"] * (1 - likeness[view])
    return evidence


def _timing(groups: Groups, one: Ints, other: Ints) -> Evidence:
    """`one` is the smaller group."""
    gap = np.abs(groups.days[one] - groups.days[other])
    apart = np.maximum(groups.first[one] - groups.last[other], groups.first[other] - groups.last[one])
    span = np.fmax(groups.last[one], groups.last[other]) - np.fmin(groups.first[one], groups.first[other])
    evidence: Evidence = {"undated": np.isnan(gap).astype(np.float32), "span": np.log1p(np.nan_to_num(span)).clip(0, 6)}
    # Two big groups that would cover weeks together are a topic, where a lone late article is a follow-up.
    evidence["sprawl"] = evidence["span"] * np.log(groups.sizes[one]).clip(0, 6)
    # Sharing a day says much in a thin stream, and next to nothing on a wire or where all articles have one date.
    reach = np.maximum(gap, 1)
    peers = np.searchsorted(groups.stream, groups.days[one] + reach, "right")
    peers -= np.searchsorted(groups.stream, groups.days[one] - reach)
    evidence["peers"] = np.log1p(np.where(np.isnan(gap), groups.sizes.sum(), peers).clip(0, _MOST_PEERS))
    for name, days in (("gap", np.nan_to_num(gap)), ("apart", np.nan_to_num(apart).clip(0))):
        evidence |= {f"{name}_log": np.log1p(days).clip(0, 6), f"{name}_decay": np.exp(-days / 2)}
    return evidence
