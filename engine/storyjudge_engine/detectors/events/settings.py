"""The settings of `events`."""

from typing import Annotated, Literal

from pydantic import Field

from storyjudge_engine.contract import Advanced, Detector, Names, Settings

PER_ARTICLE = "none"


class EventSettings(Settings):
    stories: Annotated[str, Names("run or gold", "clustering", words=(PER_ARTICLE,))] = Field(
        "",
        title="Stories",
        description="A run or gold of stories, each of which gives at most one event. "
        'Leave this empty to find stories first, or choose "none" to read each article alone.',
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
    fusion: Annotated[Literal["learned", "largest-group"], Advanced()] = Field(
        "learned",
        title="Fusion",
        description="How differing figures are settled: by learned weights, or by the largest group of close figures.",
    )
    sentences: Annotated[int, Advanced()] = Field(
        20, ge=1, le=100, title="Sentences", description="How far into an article to read once its story is an event."
    )


EVENTS = Detector(
    name="events",
    version=2,
    kind="events",
    summary="Finds violence and disasters: who did what to whom, where and when.",
    settings=EventSettings,
    module="storyjudge_engine.detectors.events.detector",
    uses_geonames=True,
)
