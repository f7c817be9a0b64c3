"""The settings of `stories`."""

from storyjudge_engine.contract import Detector, Settings


class StorySettings(Settings):
    pass


STORIES = Detector(
    name="stories",
    version=1,
    kind="clustering",
    summary="Groups the articles that report the same event.",
    settings=StorySettings,
    module="storyjudge_engine.stories.detector",
)
