"""What a project keeps in memory between runs."""

from dataclasses import dataclass, field
from typing import Any

from storyjudge.model.selection import Selection
from storyjudge_engine.records import Article


@dataclass
class Workspace:
    """The articles last worked on and the features made from them, kept so that the next run is quick."""

    identity: tuple[str, Selection, int, int] | None = None
    articles: list[Article] = field(default_factory=list)
    memory: dict[str, Any] = field(default_factory=dict)
