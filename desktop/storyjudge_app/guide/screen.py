"""The four main jobs, with a button for each step."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from storyjudge import demo
from storyjudge_app.manual.window import open_manual
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import button, column, label, panel, row
from storyjudge_app.widgets.screen import Screen


@dataclass(frozen=True)
class Step:
    caption: str
    screen: str
    subject: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class MainJob:
    title: str
    about: str
    page: str  # Of the manual.
    steps: tuple[Step, ...]


JOBS = (
    MainJob(
        "Judge stories and events",
        "A detector says that some articles are one story, or reads an event's place and toll from them. "
        "You check it: Y is yes, N is no, and U undoes. Every answer is saved at once.",
        "jobs/editor.md",
        (
            Step("Judge stories", "Judge", {"task": demo.TASK, "judge": demo.JUDGE}),
            Step("Check events in a form", "Judge", {"task": demo.EVENTS_TASK, "judge": demo.JUDGE}),
        ),
    ),
    MainJob(
        "Keep a register and write a briefing",
        "The register is a lasting list of the events in the news. Accept, correct or merge what arrives in its inbox. "
        "A briefing is one page to pass on, with a map and the main events.",
        "register.md",
        (
            Step("Open the register", "Register"),
            Step("See the map", "Explore", {"run": demo.EVENTS_RUN, "view": "Map"}),
            Step("Write a briefing", "Register", {"briefing": True}),
        ),
    ),
    MainJob(
        "Build gold",
        "Gold is an answer key that judges make. See how far they agree, settle their disputes, "
        "and then freeze the result with Build gold.",
        "jobs/gold.md",
        (
            Step("See the agreement", "Agreement", {"task": demo.TASK}),
            Step("Settle disputes", "Agreement", {"task": demo.TASK, "adjudicate": True}),
            Step("Group articles", "Judge", {"task": demo.GROUPING_TASK, "judge": demo.JUDGE}),
        ),
    ),
    MainJob(
        "Compare systems",
        "A run is the output of one of our detectors, or of another system. Score runs against a gold, "
        "see whether a difference could be chance, and read the errors.",
        "jobs/research.md",
        (
            Step("Compare runs", "Evaluate", {"tab": "Compare"}),
            Step("Read the stories", "Explore", {"run": demo.STORIES_RUN, "view": "List"}),
        ),
    ),
)


class GuideScreen(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._buttons: list[QPushButton] = []
        cards = QGridLayout()
        cards.setSpacing(14)
        for at, job in enumerate(JOBS):
            cards.addWidget(self._card(job), *divmod(at, 2))
            cards.setColumnStretch(at % 2, 1)
        if shell.project.is_demo:
            lead = f"Pick a job, and try anything. Guide, on the left, brings you back. {demo.NOTICE}"
            ending = "For your own news, choose File → New project, and drop your files on the window."
        else:
            lead = "Import your news under Articles, and find its stories or events under Detect. Then pick a job."
            ending = "To try each job on ready-made news, choose File → Try the demo."
        heading = label("What would you like to do?", "title"), label(lead, wrap=True)
        self.set_content(column(*heading, (cards, 3), label(ending, "muted", wrap=True), None, spacing=12))
        self.setFocusProxy(self._buttons[0])

    def _card(self, job: MainJob) -> QWidget:
        steps = [
            button(step.caption, partial(self._take, step), role="" if at else "primary")
            for at, step in enumerate(job.steps)
        ]
        self._buttons += steps
        manual = button("Manual", partial(open_manual, self.shell.window, job.page), "help-circle-outline", "quiet")
        manual.setAccessibleName(f"Manual: {job.title}")
        heading = row((label(job.title, "lead", wrap=True), 1), manual)
        return panel(column(heading, label(job.about, wrap=True), None, row(*steps, None), margin=16), "card")

    def refresh(self) -> None:
        """The guide is the same whatever the project holds."""

    def _take(self, step: Step) -> None:
        """Without the demo's task or run, a step leads to its screen, which says what is needed."""
        project = self.shell.project
        names = {"task": [task.name for task in project.tasks.all()], "run": [run.name for run in project.runs.all()]}
        is_missing = any(step.subject[key] not in names[key] for key in names if key in step.subject)
        self.shell.tell("")
        self.shell.go(step.screen, **({} if is_missing else step.subject))
