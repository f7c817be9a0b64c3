"""Periods of news in which every article is labelled with the incident that it is about, if any.

The labels are model-labelled. labels/incidents/README.md describes them.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import groupby
from pathlib import Path

from storyjudge_engine.detectors.events.extraction import publication_day
from storyjudge_engine.detectors.events.incidents.mentions import CURRENT_DAYS
from storyjudge_engine.records import Article
from storyjudge_engine.text.windows import in_time_order
from training.corpora import Row, read_articles, read_lines

LABELS_FOLDER = Path(__file__).parent / "labels" / "incidents"
_FILES = sorted(LABELS_FOLDER.glob("*_*_*.jsonl"))
_CASE_WEIGHT = 0.1  # They have no articles about nothing, and must not make every full text a report.
CORPORA = sorted({path.stem.split("_")[0] for path in _FILES})


@dataclass
class Period:
    name: str
    articles: list[Article]
    incidents: list[Row]  # The current ones, each with its `article_ids`.
    statuses: dict[str, str] = field(default_factory=dict)  # By article, unless it is about no incident.
    is_whole: bool = True  # False for a corpus of cases, whose gold gives no statuses.

    @property
    def corpus(self) -> str:
        return self.name.split("_")[0]

    @cached_property
    def incidents_of(self) -> dict[str, list[int]]:
        """The places in `incidents` of those that each article is about."""
        places: dict[str, list[int]] = {}
        for place, incident in enumerate(self.incidents):
            for key in incident["article_ids"]:
                places.setdefault(key, []).append(place)
        return places

    def stories(self) -> list[list[Article]]:
        by_id = {article.id: article for article in self.articles}
        return [[by_id[key] for key in incident["article_ids"]] for incident in self.incidents]

    def possible_statuses(self, article: Article) -> list[str]:
        """Among cases, an article's age may tell. It is empty if nothing does."""
        if self.is_whole:
            return [self.statuses.get(article.id, "none")]
        day, published = self.incidents[self.incidents_of[article.id][0]].get("date"), publication_day(article)
        if not (day and published and article.title):
            return []
        age = (published - date.fromisoformat(day)).days
        if 0 <= age <= CURRENT_DAYS:
            return ["report"] if age <= 1 else ["report", "follow-up"]
        return ["old"] if age > 4 * CURRENT_DAYS else []

    def weight_of(self, article: Article) -> float:
        """Hundreds of reports of one incident must not outweigh the many incidents that have one."""
        sizes = (len(self.incidents[place]["article_ids"]) for place in self.incidents_of.get(article.id, ()))
        return float(min(1, (4 / min(sizes, default=1)) ** 0.5)) * (1 if self.is_whole else _CASE_WEIGHT)


def read_cases(folder: Path) -> Period:
    """Gold does not say which clauses are about which event, so articles with several are left out."""
    gold = read_lines(folder / "gold-events.jsonl")
    uses = Counter(key for event in gold for key in event["article_ids"])
    sole = [event for event in gold if all(uses[key] == 1 for key in event["article_ids"])]
    keys = {key for event in sole for key in event["article_ids"]}
    articles = in_time_order([article for article in read_articles(folder) if article.id in keys])
    return Period(folder.name, articles, sole, is_whole=False)


def read_periods(data: Path) -> Iterator[Period]:
    for corpus, paths in groupby(_FILES, lambda path: path.stem.split("_")[0]):
        articles = read_articles(data / corpus)
        for path in paths:
            _, first, last = path.stem.split("_")
            within = [article for article in articles if first <= (article.published or "")[:10] <= last]
            yield _period(path.stem, in_time_order(within), read_lines(path))


def _period(name: str, articles: list[Article], rows: list[Row]) -> Period:
    incidents = [row for row in rows if row["status"] == "current"]
    statuses = {key: row["status"] for row in rows if row["status"] != "current" for key in row["article_ids"]}
    # An article that is in two incidents takes the status that says most.
    for incident in sorted(incidents, key=lambda row: not row.get("optional")):
        incident["article_ids"] = [*incident["reports"], *incident["follow_ups"]]
        statuses |= {key: "follow-up" for key in incident["follow_ups"] if statuses.get(key) != "report"}
        statuses |= dict.fromkeys(incident["reports"], "borderline" if incident.get("optional") else "report")
    return Period(name, articles, incidents, statuses)


def made_up_news() -> Iterator[tuple[str, str, str, str]]:
    """Language, status, type and text of news that was written for regions and languages which the corpora lack."""
    for path in sorted(LABELS_FOLDER.glob("made-up-*.txt")):
        status = kind = ""
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                status, _, kind = line.strip("[]").partition(": ")
            else:
                yield path.stem.removeprefix("made-up-"), status, kind, line
