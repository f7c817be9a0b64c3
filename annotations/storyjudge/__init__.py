"""Find events in news, put them before judges, and measure agreement and accuracy.

Here are `Project`, and the types of what it returns. Plain values are in `model`, and the kinds in `kinds`.
"""

from storyjudge.api.register import Register
from storyjudge.gold.adjudication import Adjudication
from storyjudge.judging.orders import ItemOrder
from storyjudge.judging.session import Feedback, Session
from storyjudge.judging.workbench import Pair, Workbench
from storyjudge.model.answers import Answer, Span
from storyjudge.model.filters import CandidateFilter
from storyjudge.model.results import Figure, Result, Table
from storyjudge.model.schemes import Scheme
from storyjudge.model.selection import Selection
from storyjudge.model.tolerances import Tolerances
from storyjudge.project import Project
from storyjudge.register.editing import RegisterEditor
from storyjudge.register.inbox import InboxEntry
from storyjudge.reports.columns import Column
from storyjudge.reports.exploring import Explorer, Fact, Track
from storyjudge.reports.overviews import Overview
from storyjudge.reports.report import Report, chart_image
from storyjudge.reports.text import save_table
from storyjudge.reports.tolls import ReportedFigure, Toll
from storyjudge.runs.fitting import StoryFit
from storyjudge.store.collections import Collection
from storyjudge.tasks.merging import Merge
from storyjudge.tasks.removing import Removal
from storyjudge_engine.errors import Cancelled, StoryjudgeError
from storyjudge_engine.records import Article, Candidate

__all__ = [
    "Adjudication",
    "Answer",
    "Article",
    "Cancelled",
    "Candidate",
    "CandidateFilter",
    "Collection",
    "Column",
    "Explorer",
    "Fact",
    "Feedback",
    "Figure",
    "InboxEntry",
    "ItemOrder",
    "Merge",
    "Overview",
    "Pair",
    "Project",
    "Register",
    "RegisterEditor",
    "Removal",
    "Report",
    "ReportedFigure",
    "Result",
    "Scheme",
    "Selection",
    "Session",
    "Span",
    "StoryFit",
    "StoryjudgeError",
    "Table",
    "Tolerances",
    "Toll",
    "Track",
    "Workbench",
    "chart_image",
    "save_table",
]
