"""The settings of `keyphrases`."""

from typing import Annotated, Literal

from pydantic import Field

from storyjudge_engine.contract import Advanced, Detector, Settings
from storyjudge_engine.detectors.needs import needs

Tagging = Literal["auto", "built-in", "spacy"]
Method = Literal["learned", "thesis", "syntactic", "linguistic"]

METHOD_FIELD = Field(
    title="Method",
    description="The learned ranker, or phrases by frequency from the thesis's two extractors or from one of them.",
)
TAGGER_FIELD = Field(
    title="Tagger",
    description="What finds nouns and names. Auto is the built-in tagger for English, and spaCy for other languages "
    "whose model is installed.",
)


class KeyphraseSettings(Settings):
    phrases: int = Field(10, ge=1, le=100, title="Phrases", description="The most phrases to give for an article.")
    method: Annotated[Method, Advanced(), METHOD_FIELD] = "learned"
    tagger: Annotated[Tagging, Advanced(), TAGGER_FIELD] = "auto"

    _needs = needs(tagger=("method", "learned", "thesis", "linguistic"))


KEYPHRASES = Detector(
    name="keyphrases",
    version=3,
    kind="keyphrases",
    summary="Lists the phrases that sum up each article.",
    settings=KeyphraseSettings,
    module="storyjudge_engine.detectors.keyphrases.detector",
    reads_keywords=True,
)
