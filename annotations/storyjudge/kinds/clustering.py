"""Stories: sets of articles, with each article in at most one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from types import MappingProxyType

from storyjudge.formats.columns import text_of
from storyjudge.formats.judgments import Rating
from storyjudge.formats.tools import trec
from storyjudge.kinds.base import CORRECTED, Kind, read_score, score_cell
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.coverage import Gold
from storyjudge.model.fields import Record, Value
from storyjudge.model.items import Description, Item
from storyjudge.model.labels import Spellings, label_key, label_number
from storyjudge.model.missing import MARKERS
from storyjudge.model.problems import Refuse, Where, bad_line
from storyjudge.model.results import Correction
from storyjudge_engine.records import Candidate

STORY = "story"  # In other tools' files, the question whose labels are clusters.
_NO_CLUSTER = MARKERS | {"\u22121", "noise", "outlier"}  # DBSCAN and its like give -1.

# "Flood" and "flood" are one cluster, but generated ids such as dJ4x and dj4X are two.
_GENERATED = re.compile(r"^[A-Za-z]{1,2}$|[a-z][A-Z]|[A-Z]{2}[a-z]|\d[A-Za-z]|[A-Za-z]\d|_")


class Clustering(Kind):
    name, noun, plural = "clustering", "story", "stories"
    description = "Groups of articles that report the same event."
    signature = ("article_id", "cluster")
    own_details = ("copy_of", "details")
    other_names = MappingProxyType(
        {"cluster": ("cluster id", "story", "story id", "cluster label", "cluster name", "cluster number")}
    )
    loose_names = MappingProxyType({"cluster": ("topic", "topic id", "group", "group id")})
    has_one_row_for_each_article = True
    columns = MappingProxyType({"Articles": 6, "Sources": 6, "First day": 10, "Key terms": 26})
    has_timeline = has_coverage_chart = has_infobox = has_members = True
    ways, ways_without_runs = ("verdict", "grouping", "audit"), ("grouping",)
    question = "Is this one real story?"
    least_articles = 2

    def count_of(self, candidates: Sequence[Candidate]) -> str:
        lone = sum(len(story.article_ids) == 1 for story in candidates)
        return f"{self.count(len(candidates))}, {lone:,} of one article" if lone else self.count(len(candidates))

    def in_order(self, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        return sorted(candidates, key=lambda story: -len(story.article_ids))

    def describe(self, candidate: Candidate, story: Description) -> Description:
        return story

    def tags(self, candidate: Candidate) -> dict[str, str]:
        return dict.fromkeys(candidate.details.get("copies", ()), "Copy")

    def infobox_settings(self, candidate: Candidate, source: str) -> dict[str, str]:
        return {"stories": source, "article": candidate.article_ids[0]}

    def is_surely_in(self, rows: Sequence[Record]) -> bool:
        """BERTopic's table has each text as its Document, and its cluster as its Topic."""
        names = {name.lower(): name for name in rows[0]}
        if not {"document", "topic"} <= names.keys() or not names.keys().isdisjoint(("grade", "score", "rank")):
            return False
        are_texts = any(len(str(row.get(names["document"])).split()) > 2 for row in rows)
        return are_texts or not names.keys().isdisjoint(("top_n_words", "representation"))

    def read(self, path: Path, rows: Iterable[tuple[Where, Record]], refuse: Refuse) -> list[Candidate]:
        cluster_of: dict[str, str] = {}
        members: dict[str, list[str]] = {}
        scores: dict[str, float | None] = {}
        details: dict[str, dict[str, Value]] = {}
        spellings = Spellings()
        for line, row in rows:
            try:
                article, cluster = text_of(row, "article_id", required=True), text_of(row, "cluster", required=True)
                if cluster not in members and (label_key(cluster) in _NO_CLUSTER or label_number(cluster) == -1):
                    cluster = f"none: {article}"  # It is in no story with any other.
                elif cluster not in members and (" " in cluster or not _GENERATED.search(cluster)):
                    cluster = spellings.usual(cluster)
                if cluster not in members:
                    members[cluster], scores[cluster], details[cluster] = [], read_score(row), _details(cluster, row)
                if original := text_of(row, "copy_of"):
                    details[cluster].setdefault("copies", {})[article] = original
            except ValueError as error:
                refuse(bad_line(path, line, error))
                continue
            if article not in cluster_of:
                cluster_of[article] = cluster
                members[cluster].append(article)
            elif cluster_of[article] != cluster:
                refuse(
                    bad_line(path, line, f"article {article} is in two clusters, {cluster_of[article]} and {cluster}")
                )
        return [
            Candidate(tuple(members[cluster]), {}, scores[cluster], details[cluster])
            for cluster in members
            if members[cluster]
        ]

    def _cluster(self, story: Candidate) -> str:
        return str(story.details.get("cluster") or self.candidate_id(story))

    def rows(self, candidate: Candidate) -> Iterator[dict[str, Value]]:
        details = dict(candidate.details)
        shared = {"cluster": self._cluster(candidate), **score_cell(candidate)}
        details.pop("cluster", None)
        if "decided" in details:
            shared["decided"] = details.pop("decided")
        copies = details.pop("copies", {})
        for at, article in enumerate(candidate.article_ids):
            row = {"article_id": article, **shared}
            if article in copies:
                row["copy_of"] = copies[article]
            if details and at == 0:
                row["details"] = details
            yield row

    def tool_labels(self, candidate: Candidate) -> Iterator[tuple[str, dict[str, str]]]:
        cluster = self._cluster(candidate)
        return ((article, {STORY: cluster}) for article in candidate.article_ids)

    def trec_lines(self, candidate: Candidate, score: float | None) -> Iterator[trec.Line]:
        cluster = self._cluster(candidate)
        for at, article in enumerate(candidate.article_ids):
            yield trec.Line(cluster, "0", article, 1 if score is None else -at)

    def from_answers(self, ratings: Sequence[Rating]) -> list[Candidate]:
        stories: dict[str, list[str]] = {}
        for rating in ratings:
            stories.setdefault(rating.label, []).append(rating.item)
        return [Candidate(tuple(members), details={"cluster": name}) for name, members in stories.items()]

    def decoys(self, true: Sequence[Candidate], real: Sequence[Item], random: Random) -> list[Candidate]:
        """One article from each of several stories."""
        decoys = []
        for _ in true if len(true) > 1 else ():
            size = min(len(true), max(2, len(random.choice(real).article_ids)))
            decoys.append(Candidate(tuple(random.choice(story.article_ids) for story in random.sample(true, size))))
        return decoys

    def corrected_gold(self, gold: Gold, corrections: Sequence[Correction]) -> Gold:
        coverage = gold.coverage
        if coverage.apart is not None:  # The parts of a story that is split are apart.
            parts = ([story.article_ids[0] for story in correction.add] for correction in corrections)
            coverage = replace(coverage, apart=[*coverage.apart, *(firsts for firsts in parts if len(firsts) > 1)])
        return Gold(self.corrected(gold.candidates, corrections), coverage)

    def corrected(self, gold: Sequence[Candidate], corrections: Sequence[Correction]) -> list[Candidate]:
        """Stories that are added take their articles out of the others."""
        stories = list(gold)
        for correction in corrections:
            moved = {article for story in (*correction.add, *correction.remove) for article in story.article_ids}
            untouched = [story for story in stories if moved.isdisjoint(story.article_ids)]
            touched = (story for story in stories if not moved.isdisjoint(story.article_ids))
            remains = (tuple(article for article in story.article_ids if article not in moved) for story in touched)
            changed = [*filter(None, remains), *(story.article_ids for story in correction.add)]
            stories = untouched + [Candidate(articles, details=CORRECTED) for articles in changed]
        return stories

    def score(self, contest: Contest) -> Tally:
        from storyjudge.kinds.scoring.stories import score_clusterings

        return score_clusterings(contest)


def _details(cluster: str, row: Record) -> dict[str, Value]:
    details = {"cluster": cluster}
    if isinstance(row.get("details"), dict):
        details |= row["details"]
    details |= {name: text for name in ("decided", "explanation") if (text := text_of(row, name))}
    return details


CLUSTERING = Clustering()
