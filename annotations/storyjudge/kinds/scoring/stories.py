"""Scoring stories."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from storyjudge.measures.partitions import FAMILIES, Contingency, partition_formulas
from storyjudge.measures.scoresheet import curve
from storyjudge.measures.tally import Contest, Measure, Mistake, Tally, by_score
from storyjudge.model.results import Case, Correction
from storyjudge.model.wording import counted
from storyjudge_engine.records import Candidate

_SINGLE = {"purity": "Purity", "nmi": "NMI", "rand": "Rand index", "adjusted_rand": "Adjusted Rand"}


def score_clusterings(contest: Contest) -> Tally:
    story_of = {article: at for at, story in enumerate(contest.found) for article in story.article_ids}
    articles = [article for story in contest.gold for article in story.article_ids]
    gold = np.repeat(np.arange(len(contest.gold)), [len(story.article_ids) for story in contest.gold]).tolist()
    found = [story_of.get(article, -1 - at) for at, article in enumerate(articles)]
    table, missing = Contingency(gold, found), sum(story < 0 for story in found)

    rank = dict(zip(by_score(contest.found), range(len(contest.found)), strict=True))
    order = np.argsort([rank.get(story, len(rank)) for story in dict.fromkeys(found)], kind="stable")
    right, claimed = table.found_pairs()
    undefined = "one side links no articles"
    notes = [
        f"Scored on the gold's {counted(len(articles), 'article')}. Each that the run leaves out counts as a story of "
        f"its own ({missing:,} here). "
        f"Articles that only the run has are ignored ({len(story_of) - len(articles) + missing:,} here)."
    ]
    return Tally(
        range(len(contest.gold)),
        "gold stories",
        table.sums(),
        partial(partition_formulas, beta=contest.beta),
        [Measure(key, label, len(articles), True, undefined) for key, label in FAMILIES.items()]
        + [
            Measure(key, label, len(articles), False, "both sides are all one story, or all lone articles")
            for key, label in _SINGLE.items()
        ],
        "bcubed.f1",
        partial(_mistakes, articles, gold, found),
        curve(
            right[order], claimed[order], sum(len(s.article_ids) * (len(s.article_ids) - 1) / 2 for s in contest.gold)
        ),
        (len({story for story in found if story >= 0}), len(contest.found)),
        notes=notes,
    )


def _mistakes(articles: Sequence[str], gold: Sequence[int], found: Sequence[int]) -> dict[str, list[Mistake]]:
    by_found: dict[int, dict[int, list[str]]] = {}
    by_gold: dict[int, dict[int, list[str]]] = {}
    for article, ours, theirs in zip(articles, found, gold, strict=True):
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
    sizes = " + ".join(str(len(part)) for part in parts[:8]) + " + …" * (len(parts) > 8)
    groups = {f"{caption} {number}": part for number, part in enumerate(parts, 1)}
    return Case("", f"{says.format(len(parts))}: {sizes} articles", groups, fix=fix)


def _wrong_links(mistake: Mistake) -> int:
    sizes = [len(part) for part in mistake.case.articles.values()]
    return sum(sizes) ** 2 - sum(size**2 for size in sizes)
