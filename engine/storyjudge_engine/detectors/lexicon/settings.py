"""The settings of `lexicon`."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from storyjudge_engine.contract import Advanced, Detector, Names, Settings

_NEEDS = {"events": "patterns", "seeds": "words", "likeness": "words"}


class LexiconSettings(Settings):
    patterns: int = Field(40, ge=0, le=1000, title="Patterns", description="The most patterns to propose.")
    words: int = Field(60, ge=0, le=1000, title="Words", description="The most words to propose.")
    events: Annotated[str, Names("run or gold", "events")] = Field(
        "",
        title="Events",
        description="A run or gold of events from which to learn patterns. Leave this empty to find events first.",
    )
    seeds: str = Field(
        "",
        title="Examples to start from",
        description="The classes to grow, with any examples of your own, like: weapon: sabre, club; worker. "
        "Leave this empty to grow every class.",
    )
    lexicon: Annotated[str, Names("gold", "lexicon", usual="lexicon")] = Field(
        "",
        title="Lexicon",
        description="A gold of entries already accepted. If this is empty, the gold called lexicon is used, if any.",
    )
    likeness: Annotated[Literal["both", "contexts"], Advanced()] = Field(
        "both",
        title="Likeness",
        description="Compare a word with the seeds by the words around it (contexts), or also by word vectors (both).",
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
    version=3,
    kind="lexicon",
    summary="Proposes patterns and words that would help to read events.",
    settings=LexiconSettings,
    module="storyjudge_engine.detectors.lexicon.detector",
)
