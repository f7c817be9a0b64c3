"""The settings of `events`."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from storyjudge_engine.contract import Advanced, Detector, Names, Settings

PER_ARTICLE = "none"


class EventSettings(Settings):
    stories: Annotated[str, Names("run or gold", "clustering", words=(PER_ARTICLE,))] = Field(
        "",
        title="Stories",
        description="A run of stories, which helps to group reports, or a gold, whose groups are kept as they are. "
        'Leave this empty to find stories first, or choose "none" to read each article alone.',
    )
    only_current: bool = Field(
        True,
        title="Only current incidents",
        description="Leave out trials, anniversaries, running totals and mere arrests. "
        "Turn this off for a corpus of case summaries.",
    )
    min_confidence: float = Field(
        0.45,
        ge=0,
        le=1,
        title="Least confidence",
        description="The least chance that an event is a real and current incident. Lower gives more events.",
    )
    learn_from: Annotated[str, Names("gold", "events")] = Field(
        "",
        title="Learn types from",
        description="A gold whose types replace the built-in ones, and decide what counts as an event.",
    )
    lexicon: Annotated[str, Names("gold", "lexicon", usual="lexicon")] = Field(
        "",
        title="Lexicon",
        description="A gold of words and patterns to add. If this is empty, the gold called lexicon is used, if any.",
    )
    boundaries: Annotated[str, Names("run or gold", "boundaries"), Advanced()] = Field(
        "", title="Boundaries", description="A run or gold of boundaries, at which the stories are cut first."
    )
    fusion: Annotated[Literal["learned", "largest-group"], Advanced()] = Field(
        "learned",
        title="Fusion",
        description="How differing figures are settled: by learned weights, or by the largest group of close figures.",
    )
    sentences: Annotated[int, Advanced()] = Field(
        20, ge=1, le=100, title="Sentences", description="How far to read into an article on an incident."
    )

    @model_validator(mode="after")
    def _refuse_idle_settings(self) -> Self:
        if self.learn_from or not self.only_current:
            self.refuse_idle("min_confidence", "with learn_from or without only_current")
        if self.stories == PER_ARTICLE:
            self.refuse_idle("boundaries", "when each article is read alone")
        return self


EVENTS = Detector(
    name="events",
    version=4,
    kind="events",
    summary="Finds violence and disasters: who did what to whom, where and when.",
    settings=EventSettings,
    module="storyjudge_engine.detectors.events.detector",
    uses_geonames=True,
    follower_module="storyjudge_engine.detectors.events.following",
)
