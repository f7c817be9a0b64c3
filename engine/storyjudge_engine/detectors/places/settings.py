"""The settings of `places`."""

from typing import Annotated, Literal

from pydantic import Field

from storyjudge_engine.contract import Advanced, Detector, Names, Settings
from storyjudge_engine.places import VERSION


class PlaceSettings(Settings):
    stories: Annotated[str, Names("run or gold", "clustering")] = Field(
        "",
        title="Stories",
        description="A run or gold of stories. A story's articles help to settle each other's names.",
    )
    min_confidence: float = Field(
        0.35, ge=0, le=1, title="Minimum confidence", description="Lower finds more places, and makes more mistakes."
    )
    headlines: Literal["new", "all", "none"] = Field(
        "new",
        title="In headlines",
        description="Which places to mark in a headline: those that its text does not name as well, all, or none.",
    )
    demonyms: bool = Field(
        True, title="Nationalities", description='Count words such as "Russian" and "Texans" as mentions of places.'
    )
    outlets_vote: Annotated[bool, Advanced()] = Field(
        True, title="Outlets vote", description="Prefer places near those that the same outlet names in other articles."
    )


PLACES = Detector(
    name="places",
    version=VERSION,
    kind="places",
    summary="Finds the place names in each article's headline and text, and puts them on the map.",
    settings=PlaceSettings,
    module="storyjudge_engine.detectors.places.detector",
    uses_geonames=True,
)
