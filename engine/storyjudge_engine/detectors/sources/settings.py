"""The settings of `sources`."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from storyjudge_engine.contract import Advanced, Detector, Settings


class SourceSettings(Settings):
    query: str = Field(
        "",
        title="Category",
        description="A category such as sports, or a word of the headlines. If empty, the largest are ranked.",
    )
    figures: str = Field(
        "",
        title="Traffic and social figures",
        description="The path of a CSV with the column source and any of visits, rank, pagerank, followers, likes. "
        "The three weights apply only with such a file.",
    )
    top: int = Field(10, ge=1, le=1000, title="Sources per category", description="The most sources listed for each.")
    categories: int = Field(
        12, ge=1, le=200, title="Categories", description="With no category given: how many of the largest to rank."
    )
    weeks: Annotated[int, Advanced()] = Field(
        4, ge=1, le=5200, title="Weeks", description="Freshness counts the articles of a category's last weeks."
    )
    min_articles: Annotated[int, Advanced()] = Field(
        2, ge=1, le=1000, title="Minimum articles", description="How many articles a source needs in a category."
    )
    method: Annotated[Literal["cleaned", "thesis"], Advanced()] = Field(
        "cleaned",
        title="Method",
        description="Cleaned paths, words and logarithmic scales, or the thesis's raw paths and linear scales.",
    )
    freshness_weight: Annotated[float, Advanced()] = Field(
        0.4, ge=0.01, le=1, title="Weight of freshness", description="How much the number of articles a week counts."
    )
    traffic_weight: Annotated[float, Advanced()] = Field(
        0.4, ge=0, le=1, title="Weight of traffic", description="How much visits and ranks count."
    )
    social_weight: Annotated[float, Advanced()] = Field(
        0.2, ge=0, le=1, title="Weight of social media", description="How much followers and likes count."
    )

    @model_validator(mode="after")
    def _every_change_has_an_effect(self) -> Self:
        if not self.figures:
            for part in ("freshness", "traffic", "social"):
                self.refuse_idle(f"{part}_weight", "without figures")
        if self.query.strip():
            self.refuse_idle("categories", "with a query")
        return self


SOURCES = Detector(
    name="sources",
    version=3,
    kind="sources",
    summary="Ranks the sources to read for a category, such as sports, from the articles' URLs and words.",
    settings=SourceSettings,
    module="storyjudge_engine.detectors.sources.detector",
    streams=True,
)
