"""Scoring stories."""

import math
from collections.abc import Sequence, Set
from functools import partial

import numpy as np

from storyjudge.measures.partitions import FAMILIES, LEAST_KNOWN, Contingency, partition_formulas
from storyjudge.measures.scoresheet import curve
from storyjudge.measures.tally import Contest, Measure, Mistake, Tally, by_score
from storyjudge.model.results import Case, Correction
from storyjudge.model.wording import counted
from storyjudge_engine.records import Candidate

_SINGLE = {"purity": "Purity", "nmi": "NMI", "rand": "Rand index", "adjusted_rand": "Adjusted Rand"}
_ON_THE_UNKNOWN = {
    "links_known": "The share of the run's links that the gold knows",
    "bcubed_precision_at_least": "B-cubed precision if all the others are wrong",
}


def score_clusterings(contest: Contest) -> Tally:
    story_of = {article: at for at, story in enumerate(contest.found) for article in story.article_ids}
    articles = [article for story in contest.gold for article in story.article_ids]
    gold = np.repeat(np.arange(len(contest.gold)), [len(story.article_ids) for story in contest.gold]).tolist()
    found = [story_of.get(article, -1 - at) for at, article in enumerate(articles)]
    gold_of = dict(zip(articles, gold, strict=True))
    known = contest.coverage.apart
    apart = None if known is None else [{gold_of[one] for one in some if one in gold_of} for some in known]
    table, missing = Contingency(gold, found, apart), sum(story < 0 for story in found)
    rank = dict(zip(by_score(contest.found), range(len(contest.found)), strict=True))
    order = np.argsort([rank.get(story, len(rank)) for story in dict.fromkeys(found)], kind="stable")
    right, claimed = table.found_pairs()
    notes = [
        f"Scored on the gold's {counted(len(articles), 'article')}. Each that the run leaves out counts as a story of "
        f"its own ({missing:,} here)."
    ]
    links, whole = "one side links no articles", "both sides are all one story, or all lone articles"
    measures = [Measure(key, label, len(articles), True, links) for key, label in FAMILIES.items()]
    measures += [Measure(key, label, len(articles), False, whole) for key, label in _SINGLE.items()]
    if apart is not None:
        too_little = f"the gold knows under {LEAST_KNOWN:.0%} of the run's links, or {links}"
        unknown = "it needs to be known of every two stories that they differ"
        measures = [
            one._replace(undefined=too_little if one.key in ("bcubed", "pairwise") else unknown) for one in measures
        ]
        measures += [Measure(key, label, len(articles)) for key, label in _ON_THE_UNKNOWN.items()]
        notes.append("A link between two stories that nobody compared counts neither as right nor as wrong.")
    wrong = set(table.cell_gold[table.wrong_cells()].tolist())
    return Tally(
        [story.article_ids[0] for story in contest.gold],
        "gold stories",
        table.sums(),
        partial(partition_formulas, beta=contest.beta, complete=apart is None),
        measures,
        "bcubed.f1",
        partial(_mistakes, articles, gold, found, wrong),
        curve(right[order], claimed[order], sum(math.comb(len(story.article_ids), 2) for story in contest.gold)),
        (len(articles) - missing, len(story_of)),
        judged_noun="article",
        notes=notes,
    )


def _mistakes(
    articles: Sequence[str], gold: Sequence[int], found: Sequence[int], wrong: Set[int]
) -> dict[str, list[Mistake]]:
    """`wrong` has the gold stories that the run joins to one that they are known to be apart from."""
    by_found: dict[int, dict[int, list[str]]] = {}
    by_gold: dict[int, dict[int, list[str]]] = {}
    for article, ours, theirs in zip(articles, found, gold, strict=True):
        if theirs in wrong:
            by_found.setdefault(ours, {}).setdefault(theirs, []).append(article)
        by_gold.setdefault(theirs, {}).setdefault(ours, []).append(article)

    merges, splits = [], []
    for parts in filter(lambda parts: len(parts) > 1, by_found.values()):
        whole = Candidate(tuple(article for part in parts.values() for article in part))
        fix = Correction("Make these one story", add=[whole])
        case = _case("The run joins {} stories of the gold", "Gold story", list(parts.values()), fix)
        merges.append(Mistake(max(parts, key=lambda story: len(parts[story])), case))
    for story, parts in by_gold.items():
        if len(parts) > 1:
            fix = Correction("Split it as the run does", add=[Candidate(tuple(part)) for part in parts.values()])
            splits.append(
                Mistake(story, _case("The run cuts this story into {}", "Run's story", list(parts.values()), fix))
            )
    return {
        "Wrong merges": sorted(merges, key=_wrong_links, reverse=True),
        "Wrong splits": sorted(splits, key=_wrong_links, reverse=True),
    }


def _case(says: str, caption: str, parts: list[list[str]], fix: Correction) -> Case:
    parts.sort(key=len, reverse=True)
    sizes = " + ".join(str(len(part)) for part in parts[:8])
    if len(parts) > 8:
        sizes += " + …"
    groups = {f"{caption} {number}": part for number, part in enumerate(parts, 1)}
    return Case("", f"{says.format(len(parts))}: {sizes} articles", groups, fix=fix)


def _wrong_links(mistake: Mistake) -> int:
    sizes = [len(part) for part in mistake.case.articles.values()]
    return sum(sizes) ** 2 - sum(size**2 for size in sizes)
