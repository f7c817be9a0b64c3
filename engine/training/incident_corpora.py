"""Periods of news in which every article is labelled with the incident that it is about, if any.

The labels are model-labelled. labels/incidents/README.md describes them.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from storyjudge_engine.detectors.events.extraction import publication_day
from storyjudge_engine.detectors.events.incidents.mentions import CURRENT_DAYS
from storyjudge_engine.records import Article
from storyjudge_engine.text.windows import in_time_order
from training.corpora import Row, read_articles, read_lines

LABELS_FOLDER = Path(__file__).parent / "labels" / "incidents"
_FILES = sorted(LABELS_FOLDER.glob("*_*_*.jsonl"))
_CASE_WEIGHT = 0.1  # They have no articles about nothing, and must not make every full text a report.
# No weight is fitted on these, so that the shipped ones can be measured: a wire, French headlines and full texts.
HELD_OUT = (
    "headlines-rss_2023-03-01_2023-03-03",
    "headlines-fr_2023-07-08_2023-07-31",
    "allsides-stream_2017-03-15_2017-06-30",
)
MAIN = "main"
_MARK = re.compile(r"\{([a-z-]+): |[][}]")
_MADE_UP_DAY = "2024-05-13"  # A Monday.
CORPORA = sorted({path.stem.split("_")[0] for path in _FILES} | {"italian-stream"})


class ClauseLabel(NamedTuple):
    in_title: bool
    start: int  # A clause has the label if it overlaps these characters.
    end: int
    status: str  # MAIN, or the status of the other incident's mention.
    weight: float  # Plain clauses were sampled more thinly.


@dataclass
class Period:
    name: str
    articles: list[Article]
    incidents: list[Row]  # The current ones, each with its `article_ids`.
    statuses: dict[str, str] = field(default_factory=dict)  # By article, unless it is about no incident.
    is_whole: bool = True  # False for a collection of cases, which has few articles or none about anything else.
    weight: float = 1.0  # Of its statuses.
    asides: dict[str, list[ClauseLabel]] = field(default_factory=dict)  # By article.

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
        if self.is_whole or self.statuses:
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
        return float(min(1, (4 / min(sizes, default=1)) ** 0.5)) * self.weight


def read_cases(folder: Path) -> Period:
    """Gold does not say which clauses are about which event, so articles with several are left out."""
    gold = read_lines(folder / "gold-events.jsonl")
    uses = Counter(key for event in gold for key in event["article_ids"])
    sole = [event for event in gold if all(uses[key] == 1 for key in event["article_ids"])]
    keys = {key for event in sole for key in event["article_ids"]}
    articles = in_time_order([article for article in read_articles(folder) if article.id in keys])
    return Period(folder.name, articles, sole, is_whole=False, weight=_CASE_WEIGHT, asides=_clause_labels(folder.name))


def read_periods(data: Path, *, held_out: bool = False) -> Iterator[Period]:
    chosen = [path for path in _FILES if (path.stem in HELD_OUT) == held_out]
    for corpus, paths in groupby(chosen, lambda path: path.stem.split("_")[0]):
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
    return Period(name, articles, incidents, statuses, asides=_clause_labels(name.split("_")[0]))


def sampled_headlines(data: Path) -> Iterator[Period]:
    """Each corpus's headlines that an earlier fit was unsure of. They have only a status, and are in no period."""
    with (LABELS_FOLDER / "headlines.csv").open(encoding="utf-8", newline="") as file:
        for corpus, rows in groupby(csv.DictReader(file), lambda row: row["corpus"]):
            statuses = {row["article_id"]: row["status"] for row in rows}
            articles = [one._replace(text="") for one in read_articles(data / corpus) if one.id in statuses]
            yield Period(corpus, articles, [], statuses, is_whole=False)


def made_up_news() -> Iterator[tuple[str, str, str, str]]:
    """Language, status, type and text of news that was written for regions and languages which the corpora lack."""
    for path in sorted(LABELS_FOLDER.glob("made-up-*.txt")):
        status = kind = ""
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                status, _, kind = line.strip("[]").partition(": ")
            else:
                yield path.stem.removeprefix("made-up-"), status, kind, line


def _clause_labels(corpus: str) -> dict[str, list[ClauseLabel]]:
    labels: dict[str, list[ClauseLabel]] = {}
    with (LABELS_FOLDER / "clauses.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["corpus"] == corpus:
                start = int(row["start"])
                label = ClauseLabel(row["field"] == "title", start, start + 1, row["status"], float(row["weight"]))
                labels.setdefault(row["article_id"], []).append(label)
    return labels


def made_up_articles() -> Period:
    """Sorts of report that the corpora have too few of, with the right [place] and each {status: aside} marked."""
    period = Period("made-up", [], [], is_whole=False, weight=2.0)
    for number, line in enumerate((LABELS_FOLDER / "made-up-articles.tsv").read_text(encoding="utf-8").splitlines()):
        key, (lang, status, killed, title, text) = str(number), line.split("\t")
        article = Article(key, _MARK.sub("", title), _MARK.sub("", text), _MADE_UP_DAY, lang=lang)
        period.articles.append(article)
        period.statuses[key] = status
        if place := re.search(r"\[(.+?)]", title + text):
            period.incidents.append({"article_ids": [key], "killed": [int(killed)], "surface": place[1]})
        asides = [
            ClauseLabel(False, (start := article.text.index(said)), start + len(said), other, 2.0)
            for other, said in re.findall(r"\{([a-z-]+): (.+?)}", text)
        ]
        end = min((aside.start for aside in asides), default=len(article.text))
        period.asides[key] = [ClauseLabel(False, 0, end, MAIN, 1.0), *asides]
    return period
