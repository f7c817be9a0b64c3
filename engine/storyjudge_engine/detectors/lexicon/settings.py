"""The settings of `lexicon`."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from storyjudge_engine.contract import ANY_SCHEME, Advanced, Detector, Names, Settings


class LexiconSettings(Settings):
    scheme: Annotated[str, Names("scheme", ANY_SCHEME)] = Field(
        "",
        title="Scheme",
        description="The scheme whose events to learn. Leave this empty to add to the language packs of events.",
    )
    seeds: str = Field(
        "",
        title="Examples to start from",
        description="A few words that report such an event, and a pattern or a word for any field, like: "
        "protest, on strike; arrested: {} were arrested; action=Riot: riot. They are needed only in the first round.",
    )
    coded: Annotated[str, Names("gold", ANY_SCHEME, as_stored=True)] = Field(
        "",
        title="Coded events",
        description="A gold of the scheme to learn from, besides the examples or in their place.",
    )
    lexicon: Annotated[str, Names("gold", "lexicon", usual="lexicon", as_stored=True)] = Field(
        "",
        title="Lexicon",
        description="A gold of entries already accepted. If this is empty, the gold called lexicon is used, if any.",
    )
    words: int = Field(60, ge=0, le=1000, title="Words", description="The most words and phrases to propose.")
    patterns: int = Field(40, ge=0, le=1000, title="Patterns", description="The most patterns to propose.")
    events: Annotated[str, Names("run or gold", "events"), Advanced()] = Field(
        "",
        title="Events",
        description="Without a scheme: a run or gold of events whose counts teach patterns. If empty, they are found.",
    )
    likeness: Annotated[Literal["both", "contexts"], Advanced()] = Field(
        "both",
        title="Likeness",
        description="Weigh an entry by the company that it keeps (contexts), or also by word vectors (both).",
    )

    @model_validator(mode="after")
    def _every_change_has_an_effect(self) -> Self:
        if not (self.patterns or self.words):
            raise ValueError("with patterns=0 and words=0 there is nothing to propose")
        if self.scheme:
            self.refuse_idle("events", "with a scheme")
        else:
            self.refuse_idle("coded", "without a scheme")
        if not self.patterns:
            self.refuse_idle("events", "with patterns=0")
        return self


LEXICON = Detector(
    name="lexicon",
    version=4,
    kind="lexicon",
    summary="Learns the words and patterns of your scheme's events from a few examples, for you to judge.",
    settings=LexiconSettings,
    module="storyjudge_engine.detectors.lexicon.detector",
)
