"""The models among the judges of an imported file."""

from collections.abc import Iterable
from dataclasses import replace

from storyjudge.formats.judgments import Rating
from storyjudge.kinds.ways.task import Task
from storyjudge.model.model_marks import with_marks


def with_models_of(task: Task, ratings: Iterable[Rating], *, all_are_models: bool) -> Task:
    """The task with the file's models marked. Our own exports say which they are, under `is_model`."""
    models = (
        rating.judge
        for rating in ratings
        if not rating.adjudicated and (all_are_models or str(rating.more.get("is_model")).lower() == "true")
    )
    return replace(task, model_marks=with_marks(task.model_marks, models))
