"""The settings of `boundaries`."""

from typing import Annotated, Literal

from pydantic import Field

from storyjudge_engine.contract import Advanced, Detector, Names, Settings

Method = Literal["both", "cuts", "overlap"]


class BoundarySettings(Settings):
    threshold: float = Field(
        0.5, ge=0.05, le=0.95, title="Threshold", description="Lower marks more turns, and makes more mistakes."
    )
    stories: Annotated[str, Names("run or gold", "clustering")] = Field(
        "",
        title="Stories",
        description="A run or gold of stories to divide. Leave this empty to find stories and their sequels first.",
    )
    min_articles: int = Field(
        6, ge=4, le=10_000, title="Shortest story", description="Stories with fewer articles are left whole."
    )
    method: Annotated[Method, Advanced()] = Field(
        "both",
        title="Method",
        description="What is compared: the wording (cuts), the facts of crisis events (overlap), or both.",
    )


BOUNDARIES = Detector(
    name="boundaries",
    version=4,
    kind="boundaries",
    summary="Marks where a long story turns to a new event.",
    settings=BoundarySettings,
    module="storyjudge_engine.detectors.boundaries.detector",
)
