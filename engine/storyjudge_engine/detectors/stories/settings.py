"""The settings of `stories`."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from storyjudge_engine.contract import Advanced, Detector, Names, Settings
from storyjudge_engine.detectors.needs import needs

Method = Literal["learned", "single-pass", "average", "complete", "sliding-window"]
AcrossLanguages = Literal["auto", "model", "names", "off"]
Distance = Literal["cosine", "euclidean", "manhattan", "jaccard", "dice", "jensen-shannon"]
Weighting = Literal["tf-idf", "count", "binary", "pmi", "t-test"]

_LINKAGES = ("single-pass", "average", "complete")


class StorySettings(Settings):
    breadth: float = Field(
        0.0, ge=-1, le=1, title="Breadth", description="Below 0 splits stories into their parts; above 0 joins them."
    )
    learn_from: Annotated[str, Names("gold", "clustering")] = Field(
        "",
        title="Learn from",
        description="A gold of stories. Articles are grouped more as it groups them. It may cover only some of them.",
    )
    extends: Annotated[str, Names("run", "clustering")] = Field(
        "",
        title="Add to a run",
        description="An earlier run. Its stories are kept, and new articles join them or start more.",
    )
    across_languages: AcrossLanguages = Field(
        "auto",
        title="Across languages",
        description="How stories meet if articles mix languages: by the multilingual model, or by names, places and "
        "numbers alone. Auto uses the model if it is installed.",
    )
    method: Annotated[Method, Advanced()] = Field(
        "learned", title="Method", description="The learned merge rule, or a published method to compare it with."
    )
    threshold: Annotated[float, Advanced()] = Field(
        0.2, ge=0.01, le=1, title="Threshold", description="Published methods: the least similarity that still merges."
    )
    distance: Annotated[Distance, Advanced()] = Field(
        "cosine", title="Distance", description="Single-pass, average and complete: how two articles are compared."
    )
    weighting: Annotated[Weighting, Advanced()] = Field(
        "tf-idf", title="Term weighting", description="Single-pass, average and complete: how much each word counts."
    )
    title_weight: Annotated[int, Advanced()] = Field(
        4, ge=0, le=20, title="Title weight", description="Single-pass, average and complete: how often a title counts."
    )
    drop_hapax: Annotated[bool, Advanced()] = Field(
        False,
        title="Drop hapax legomena",
        description="Single-pass, average and complete: ignore words used just once.",
    )
    stemming: Annotated[bool, Advanced()] = Field(
        False, title="Stemming", description="Single-pass, average and complete: stem words in the article's language."
    )
    one_day: Annotated[bool, Advanced()] = Field(
        False, title="One day a story", description="Single-pass, average and complete: no story crosses midnight."
    )
    one_per_source: Annotated[bool, Advanced()] = Field(
        False,
        title="One report a source",
        description="Single-pass, average and complete: no story has two articles from one source.",
    )
    neighbours: Annotated[int, Advanced()] = Field(
        100,
        ge=1,
        le=1000,
        title="Neighbours",
        description="Single-pass, average and complete: similar articles kept for each. Other pairs count as unlike.",
    )
    window_hours: Annotated[float, Advanced()] = Field(
        4.0, ge=0.25, le=720, title="Window (hours)", description="Sliding window: the stretch clustered at each step."
    )
    step_minutes: Annotated[float, Advanced()] = Field(
        10.0, ge=1, le=43200, title="Step (minutes)", description="Sliding window: how far the window moves each time."
    )

    _needs = needs(
        breadth=("method", "learned", *_LINKAGES),
        threshold=("method", *_LINKAGES, "sliding-window"),
        **dict.fromkeys(("learn_from", "extends", "across_languages"), ("method", "learned")),
        **dict.fromkeys(("distance", "weighting", "title_weight", "drop_hapax", "stemming"), ("method", *_LINKAGES)),
        **dict.fromkeys(("one_day", "one_per_source", "neighbours"), ("method", *_LINKAGES)),
        **dict.fromkeys(("window_hours", "step_minutes"), ("method", "sliding-window")),
    )

    @model_validator(mode="after")
    def _windows_overlap(self) -> Self:
        if self.step_minutes > 60 * self.window_hours:
            raise ValueError("step_minutes is longer than window_hours, so some articles would never be seen")
        return self


STORIES = Detector(
    name="stories",
    version=3,
    kind="clustering",
    summary="Groups the articles that report the same event.",
    settings=StorySettings,
    module="storyjudge_engine.detectors.stories.detector",
)
