"""The settings of `lexicon`."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from storyjudge_engine.contract import Advanced, Detector, Names, Settings

_NEEDS = {"events": "patterns", "seeds": "words", "likeness": "words"}


class LexiconSettings(Settings):
    patterns: int = Field(40, ge=0, le=1000, title="Patterns", description="The most patterns to propose.")
    words: int = Field(60, ge=0, le=1000, title="Words", description="The most words to propose.")
    events: Annotated[str, Names("run or gold", "events")] = Field(
        "", title="Events", description="The events whose roles teach patterns. Empty detects events first."
    )
    seeds: str = Field(
        "",
        title="Seeds",
        description="The classes to grow, with any examples of your own, like: weapon: sabre, club; worker. "
        "Empty grows all.",
    )
    lexicon: Annotated[str, Names("gold", "lexicon", usual="lexicon")] = Field(
        "", title="Lexicon", description="A gold of entries already accepted. Empty takes the one called lexicon."
    )
    likeness: Annotated[Literal["both", "contexts"], Advanced()] = Field(
        "both",
        title="Likeness",
        description="How a word is compared with seeds: by the PMI of its contexts, or by that and its meaning.",
    )

    @model_validator(mode="after")
    def _every_change_has_an_effect(self) -> Self:
        if not (self.patterns or self.words):
            raise ValueError("with patterns=0 and words=0 there is nothing to propose")
        for name, needed in _NEEDS.items():
            if not getattr(self, needed):
                self.refuse_idle(name, f"with {needed}=0")
        return self


LEXICON = Detector(
    name="lexicon",
    version=2,
    kind="lexicon",
    summary="Proposes patterns and words that would help to read events.",
    settings=LexiconSettings,
    module="storyjudge_engine.detectors.lexicon.detector",
)
