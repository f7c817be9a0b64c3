"""Find events in news, put them before judges, and measure agreement and accuracy."""

from storyjudge.model.results import Figure, Result, Table
from storyjudge.model.selection import Selection
from storyjudge.project import Project
from storyjudge_engine.errors import Cancelled, StoryjudgeError
from storyjudge_engine.records import Article, Candidate

__all__ = ["Article", "Cancelled", "Candidate", "Figure", "Project", "Result", "Selection", "StoryjudgeError", "Table"]
