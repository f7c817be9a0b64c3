"""The settings of `dominant`."""

from typing import Annotated, Literal

from pydantic import Field

from storyjudge_engine.contract import Advanced, Detector, Settings
from storyjudge_engine.detectors.needs import needs


class DominantSettings(Settings):
    threshold: float = Field(
        0.4, ge=0, le=1, title="Threshold", description="Higher keeps fewer articles, closer to the story."
    )
    timeframe: Literal["all", "peak"] = Field(
        "all",
        title="Timeframe",
        description="All the chosen articles, or only those of the strongest peak of coverage.",
    )
    method: Annotated[Literal["learned", "published"], Advanced()] = Field(
        "learned",
        title="Method",
        description="The relscore: a learned chance of belonging, or the published share of trending terms.",
    )
    trending: Annotated[int, Advanced()] = Field(
        5,
        ge=1,
        le=100,
        title="Trending terms",
        description="Published method: how many of the top places, and of the top keywords, count as trending.",
    )

    _needs = needs(trending=("method", "published"))


DOMINANT = Detector(
    name="dominant",
    version=3,
    kind="labels",
    summary="Finds the story that dominates a timeframe, and labels each article as part of it or not.",
    settings=DominantSettings,
    module="storyjudge_engine.detectors.dominant.detector",
)
