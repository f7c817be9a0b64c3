"""The demo project. Its news is fictional, and its judgments and gold are model-labelled."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_data_path

from storyjudge.formats.columns import Columns
from storyjudge.formats.files import sync
from storyjudge.formats.rows import read_rows
from storyjudge.judging.session import Session
from storyjudge.kinds import CLUSTERING
from storyjudge.kinds.ways.stories import StoryVerdictTask
from storyjudge.model.paths import SUFFIX, AnyPath
from storyjudge.model.problems import stop_unless_harmless
from storyjudge.model.selection import Selection
from storyjudge.project import Project
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent
from storyjudge_resources import FOLDER

TASK, EVENTS_TASK, GROUPING_TASK = "Demo stories", "Demo events", "Demo grouping"
STORIES_RUN, EVENTS_RUN = "stories", "events"
JUDGE = "You"
NOTICE = "The demo's news is fictional, and its judgments and gold are model-labelled: its figures mean nothing."
_DEMO = FOLDER / "demo"
# Each judge's reading of the stories, and how much of a candidate must be one of them to get a yes.
_READINGS = {"Strict model": ("gold-clusters.csv", 0.75), "Lenient model": ("broad-clusters.csv", 0.5)}


def make_demo(path: AnyPath | None = None, progress: Progress = silent) -> Path:
    """Make the demo, by default in the user's data folder. One that is already there is kept, with any work in it."""
    path = Path(path) if path else user_data_path("storyjudge", appauthor=False, ensure_exists=True) / f"Demo{SUFFIX}"
    if path.exists():
        with Project(path) as project:
            if not project.is_demo:
                raise StoryjudgeError(f"{path} is another project. Give the demo a new name.")
            if not project.register.exists:  # An earlier release made it, with stories only.
                _add_events(project, progress)
        return path
    if not path.parent.is_dir():
        raise StoryjudgeError(f"There is no folder {path.parent}.")
    with TemporaryDirectory(dir=path.parent) as folder:
        with Project(Path(folder, path.name), create=True) as project:
            add_stories(project, progress)
            _add_events(project, progress)
        project.path.replace(path)
        sync(path.parent)
    return path


def add_stories(project: Project, progress: Progress = silent) -> None:
    """The articles, two runs of stories, a gold, and a task that two model judges have answered."""
    project.mark_as_demo()
    project.articles.import_files(_DEMO / "articles.jsonl")
    project.detect("stories", "broader stories", {"breadth": 0.8}, progress=progress)
    project.detect("stories", STORIES_RUN, progress=progress)
    project.golds.import_file(_DEMO / "gold-clusters.csv", "model-labelled")
    guidelines = f"{StoryVerdictTask.default_guidelines(CLUSTERING)}\n*{NOTICE}*\n"
    project.tasks.create(
        TASK, runs=[STORIES_RUN, "broader stories"], judges=[JUDGE, *_READINGS], guidelines=guidelines, seed=1
    )
    for judge, (file, share) in _READINGS.items():
        stories = CLUSTERING.read(_DEMO / file, read_rows(_DEMO / file, Columns("columns", len)), stop_unless_harmless)
        _judge(
            project.tasks.session(TASK, judge),
            {a: at for at, story in enumerate(stories) for a in story.article_ids},
            share,
        )


def _add_events(project: Project, progress: Progress) -> None:
    """More runs, two tasks that wait for the user, and the register. A name that is already in use is left alone."""
    runs, tasks = {run.name for run in project.runs.all()}, {task.name for task in project.tasks.all()}
    for detector in ("named-events", "bursts", "places", EVENTS_RUN):
        if detector not in runs:
            project.detect(detector, detector, progress=progress)
    if GROUPING_TASK not in tasks:
        days = Selection(since="2026-03-09", until="2026-03-10")
        project.tasks.create(GROUPING_TASK, way="grouping", selection=days, judges=[JUDGE], seed=1)
    if EVENTS_TASK not in tasks:
        project.tasks.create(EVENTS_TASK, runs=[EVENTS_RUN], judges=[JUDGE], seed=1)
    project.register.update(progress=progress)


def _judge(session: Session, story_of: dict[str, int], share: float) -> None:
    while session.item:
        articles = session.item.article_ids
        main, size = Counter(story_of[article] for article in articles).most_common(1)[0]
        if size > max(1, len(articles) * share):
            session.answer("Yes", members=[article for article in articles if story_of[article] == main])
        else:
            session.answer("No")
