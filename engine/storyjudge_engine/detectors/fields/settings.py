"""The settings of `fields`."""

from typing import Annotated

from pydantic import Field

from storyjudge_engine.contract import ANY_SCHEME, Advanced, Detector, Names, Settings


class FieldsSettings(Settings):
    learn_from: Annotated[str, Names("gold", ANY_SCHEME)] = Field(
        "", title="Learn from", description="A gold of a scheme for articles or events. By default, the latest."
    )
    folds: Annotated[int, Advanced()] = Field(
        5, ge=2, le=20, title="Folds", description="Into how many parts the gold is cut, to measure accuracy."
    )


FIELDS = Detector(
    name="fields",
    version=1,
    kind=ANY_SCHEME,
    summary="Learns a scheme's choice fields from its gold, and proposes them for other articles.",
    settings=FieldsSettings,
    module="storyjudge_engine.detectors.fields.detector",
)
