"""The settings of `named-events`."""

from typing import Annotated, Literal

from pydantic import Field

from storyjudge_engine.contract import Advanced, Detector, Settings
from storyjudge_engine.detectors.needs import needs


class NamedEventSettings(Settings):
    confidence: float = Field(
        0.4,
        ge=0,
        le=1,
        title="Minimum confidence",
        description="Higher lists fewer names, and more of them are events.",
    )
    min_support: int = Field(
        2, ge=1, le=100_000, title="Minimum headlines", description="How many different headlines must use a name."
    )
    top: int = Field(1000, ge=1, le=100_000, title="Length of the list", description="The most events to list.")
    method: Annotated[Literal["evidence", "thesis"], Advanced()] = Field(
        "evidence",
        title="Method",
        description="Weigh the evidence for each name, or list every match of the thesis's patterns by support.",
    )

    _needs = needs(confidence=("method", "evidence"))


NAMED_EVENTS = Detector(
    name="named-events",
    version=4,
    kind="named-events",
    summary="Lists the events that headlines call by a name, such as cups, festivals, storms and days.",
    settings=NamedEventSettings,
    module="storyjudge_engine.detectors.named_events.detector",
    streams=True,
)
