"""The settings of `patterns`."""

from typing import Annotated

from pydantic import Field

from storyjudge_engine.contract import ANY_SCHEME, Detector, Names, Settings


class PatternsSettings(Settings):
    scheme: Annotated[str, Names("scheme", ANY_SCHEME)] = Field(
        "", title="Scheme", description="The scheme whose records to fill. It may be empty if the project has only one."
    )
    lexicon: Annotated[str, Names("gold", "lexicon", usual="lexicon", as_stored=True)] = Field(
        "", title="Lexicon", description="A gold of accepted words and patterns. By default, the one called lexicon."
    )
    stories: Annotated[str, Names("run or gold", "clustering")] = Field(
        "", title="Stories", description="Gives one record for each of these stories, and not for each article."
    )


PATTERNS = Detector(
    name="patterns",
    version=1,
    kind=ANY_SCHEME,
    summary="Fills a scheme's records with the words and patterns that you accepted from lexicon.",
    settings=PatternsSettings,
    module="storyjudge_engine.detectors.patterns.detector",
)
