"""Periods of news in which every article is labelled with the incident that it is about, if any.

The labels are model-labelled. labels/incidents/README.md describes them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path

from storyjudge_engine.records import Article
from training.corpora import Row, read_articles, read_lines

LABELS_FOLDER = Path(__file__).parent / "labels" / "incidents"
_FILES = sorted(LABELS_FOLDER.glob("*_*_*.jsonl"))
CORPORA = sorted({path.stem.split("_")[0] for path in _FILES})


@dataclass
class Period:
    name: str
    articles: list[Article]
    incidents: list[Row]  # The current ones, each with its `article_ids`.
    statuses: dict[str, str] = field(default_factory=dict)  # By article, unless it is about no incident.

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


def read_periods(data: Path) -> Iterator[Period]:
    for corpus, paths in groupby(_FILES, lambda path: path.stem.split("_")[0]):
        articles = read_articles(data / corpus)
        for path in paths:
            _, first, last = path.stem.split("_")
            within = [article for article in articles if first <= (article.published or "")[:10] <= last]
            yield _period(path.stem, within, read_lines(path))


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
