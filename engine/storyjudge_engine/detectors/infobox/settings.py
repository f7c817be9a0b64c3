"""The settings of `infobox`."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from storyjudge_engine.contract import Advanced, Detector, Names, Settings
from storyjudge_engine.detectors.keyphrases.settings import METHOD_FIELD, TAGGER_FIELD, Method, Tagging


class InfoboxSettings(Settings):
    query: str = Field(
        "",
        title="Search words",
        description='Make one infobox of the articles that have all these words. Put "a phrase" in quotes.',
    )
    stories: Annotated[str, Names("run or gold", "clustering")] = Field(
        "",
        title="Stories",
        description="Make infoboxes of these stories. If nothing else is given, stories are found first.",
    )
    named_events: Annotated[str, Names("run or gold", "named-events")] = Field(
        "", title="Named events", description="Make infoboxes of these named events."
    )
    count: int = Field(
        10, ge=1, le=1000, title="Infoboxes", description="How many of the top stories or named events get one."
    )
    entries: int = Field(20, ge=1, le=200, title="Entries", description="The most entries in an infobox.")
    article: Annotated[str, Advanced()] = Field(
        "", title="Article", description="The id of an article. Only its story gets an infobox."
    )
    most_articles: Annotated[int, Advanced()] = Field(
        500,
        ge=1,
        le=20_000,
        title="Articles read",
        description="The most articles read for an infobox. Of more, an even sample through time is read.",
    )
    method: Annotated[Method, Advanced(), METHOD_FIELD] = "learned"
    roles: Annotated[Literal["described", "co-occurring"], Advanced()] = Field(
        "described",
        title="Roles",
        description="How the articles describe someone, or, as in the thesis, the phrase most often beside them.",
    )
    novelty: Annotated[Literal["before", "around"], Advanced()] = Field(
        "before",
        title="Novelty",
        description="A novel phrase was rare before the event, or, as in the thesis, both before and after it.",
    )
    tagger: Annotated[Tagging, Advanced(), TAGGER_FIELD] = "auto"

    @model_validator(mode="after")
    def _every_change_has_an_effect(self) -> Self:
        given = [name for name in ("query", "named_events", "stories", "article") if getattr(self, name)]
        if len(given) > 1 and given != ["stories", "article"]:
            raise ValueError(f"{given[0]} and {given[1]} both say what the infobox is about; give only one")
        if self.query or self.article:
            self.refuse_idle("count", f"with {given[-1]}, which gives one infobox")
        return self


INFOBOX = Detector(
    name="infobox",
    version=4,
    kind="infobox",
    summary="Sums up an event by its people, places, organisations and concepts.",
    settings=InfoboxSettings,
    module="storyjudge_engine.detectors.infobox.detector",
    reads_keywords=True,
)
