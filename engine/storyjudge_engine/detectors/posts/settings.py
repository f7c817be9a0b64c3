"""The settings of `posts`."""

from typing import Annotated, Literal

from pydantic import Field

from storyjudge_engine.contract import Advanced, Detector, Settings
from storyjudge_engine.detectors.needs import needs

Method = Literal["merged", "max-margin", "dbscan", "k-means", "mini-batch-k-means"]


class PostSettings(Settings):
    breadth: float = Field(
        0.0, ge=-1, le=1, title="Breadth", description="Below 0 splits events into their parts; above 0 joins them."
    )
    use_time: bool = Field(
        True, title="Use times", description="Prefer to group posts that were written at about the same time."
    )
    method: Annotated[Method, Advanced()] = Field(
        "merged",
        title="Method",
        description="DBSCAN seeds merged by a learned rule and refined by SVMs, or a published method to compare.",
    )
    rounds: Annotated[int, Advanced()] = Field(
        3, ge=0, le=20, title="SVM rounds", description="The most rounds of self-learning max-margin refinement."
    )
    radius: Annotated[float, Advanced()] = Field(
        0.5, ge=0.01, le=0.99, title="DBSCAN radius", description="The greatest cosine distance between neighbours."
    )
    min_posts: Annotated[int, Advanced()] = Field(
        5, ge=2, le=30, title="DBSCAN posts", description="How many posts within the radius make a cluster's core."
    )
    clusters: Annotated[int, Advanced()] = Field(
        0,
        ge=0,
        le=500,
        title="k-means clusters",
        description="How many clusters to make. 0 takes the number of events that the default method finds.",
    )
    vectors: Annotated[Literal["pretrained", "corpus"], Advanced()] = Field(
        "pretrained",
        title="Vectors",
        description="WordLlama's, or vectors learned from these posts by latent semantic analysis.",
    )
    vector_weight: Annotated[float, Advanced()] = Field(
        0.3,
        ge=0,
        le=1,
        title="Weight of vectors",
        description="The vectors' share in the similarity of two posts. The rest comes from shared words.",
    )
    strip_markup: Annotated[bool, Advanced()] = Field(
        True, title="Remove markup", description="Remove URLs, retweet marks and mentions."
    )
    split_hashtags: Annotated[bool, Advanced()] = Field(
        True, title="Split hashtags", description="Read #HarbourFire as Harbour Fire too."
    )
    squeeze_repeats: Annotated[bool, Advanced()] = Field(
        True, title="Squeeze repeated letters", description="Read heeeelp as help."
    )
    expand_slang: Annotated[bool, Advanced()] = Field(
        True, title="Expand slang", description="Read ppl as people, in English posts."
    )
    correct_spelling: Annotated[bool, Advanced()] = Field(
        True, title="Correct spelling", description="Correct rare slips in English posts. Names are left alone."
    )

    _needs = needs(
        breadth=("method", "merged"),
        rounds=("method", "merged", "max-margin"),
        radius=("method", "max-margin", "dbscan"),
        min_posts=("method", "max-margin", "dbscan"),
        clusters=("method", "k-means", "mini-batch-k-means"),
    )


POSTS = Detector(
    name="posts",
    version=3,
    kind="clustering",
    summary="Groups short social posts by the event that they talk about.",
    settings=PostSettings,
    module="storyjudge_engine.detectors.posts.detector",
)
