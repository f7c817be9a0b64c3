"""The settings of `bursts`."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import Field, field_validator
from pydantic_core import PydanticCustomError

from storyjudge_engine.contract import Advanced, Detector, Settings
from storyjudge_engine.detectors.needs import needs


class BurstSettings(Settings):
    terms: Literal["words", "entities"] = Field(
        "words", title="Terms", description="Look at all words, or only at names (entities)."
    )
    interval: Literal["3h", "6h", "12h", "24h"] = Field(
        "24h", title="Interval", description="The news is read in stretches of this length, from midnight UTC."
    )
    window: int = Field(
        1,
        ge=1,
        le=14,
        title="Length of a burst",
        description="How many intervals make one window, which a burst spans.",
    )
    stories: int = Field(10, ge=1, le=100, title="Bursts per window", description="The most bursts for each window.")
    max_terms: int = Field(10, ge=2, le=50, title="Terms per burst", description="The most terms in one burst.")
    method: Annotated[Literal["surprise", "buzz", "rg-ed"], Advanced()] = Field(
        "surprise", title="Method", description="How edges are weighted: by surprise, by BUZZ, or by raw counts."
    )
    starts: Annotated[str, Advanced()] = Field(
        "",
        title="Starting instants",
        description="Dates or times at which windows start, with commas between. Leave this empty to use every window.",
    )
    history_days: Annotated[int, Advanced()] = Field(
        14, ge=1, le=365, title="History (days)", description="Surprise: how far back to look for what is usual."
    )
    reference_days: Annotated[int, Advanced()] = Field(
        1,
        ge=1,
        le=365,
        title="Reference step (days)",
        description="BUZZ: the three reference times are once, twice and three times this long ago.",
    )
    min_weight: Annotated[int, Advanced()] = Field(
        2, ge=1, le=1000, title="Least edge weight", description="Articles that two terms must share to be linked."
    )
    min_articles: Annotated[int, Advanced()] = Field(
        0,
        ge=0,
        le=1000,
        title="Rarest term",
        description="Terms in fewer articles are dropped. 0 scales the published 10 in 88,092 to the corpus.",
    )
    max_share: Annotated[float, Advanced()] = Field(
        0.041,
        ge=0.001,
        le=1,
        title="Commonest entity",
        description="Entities in a larger share of the articles, and in over 100, are dropped.",
    )
    recogniser: Annotated[Literal["capitals", "model"], Advanced()] = Field(
        "capitals", title="Entity recogniser", description="Find entities by their capitals, or with a language model."
    )
    text_characters: Annotated[int, Advanced()] = Field(
        300, ge=0, le=5000, title="Text read", description="How many characters of each text to read after its title."
    )

    @field_validator("starts")
    @classmethod
    def _starts_are_times(cls, starts: str) -> str:
        try:
            instants(starts)
        except ValueError:
            raise PydanticCustomError("instants", "write times like 2026-01-03 or 2026-01-03T18:00") from None
        return starts

    _needs = needs(
        reference_days=("method", "buzz"),
        history_days=("method", "surprise"),
        recogniser=("terms", "entities"),
        max_share=("terms", "entities"),
    )

    @property
    def hours(self) -> int:
        return int(self.interval.removesuffix("h"))


def instants(starts: str) -> list[float]:
    """Seconds since 1970. As in articles, a time without an offset counts as UTC."""
    times = (datetime.fromisoformat(text.strip()) for text in starts.split(",") if text.strip())
    return [time.replace(tzinfo=time.tzinfo or UTC).timestamp() for time in times]


BURSTS = Detector(
    name="bursts",
    version=1,
    kind="bursts",
    summary="Finds groups of words or names that suddenly occur together.",
    settings=BurstSettings,
    module="storyjudge_engine.detectors.bursts.detector",
)
