from typing import get_args

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial import distance

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.stories.published.linkage import Graph, agglomerate
from storyjudge_engine.detectors.stories.published.vectors import similarities
from storyjudge_engine.detectors.stories.settings import STORIES, Distance, Weighting
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import silent
from storyjudge_engine.records import Article

LINKAGES = ["single-pass", "average", "complete"]
FLOOD = ["Flood closes Leeds bridge", "Leeds bridge reopens after flood", "Flood damage found under Leeds bridge"]
STRIKE = ["Dockers strike halts Genoa port", "Genoa port dockers extend strike"]

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def news(titles, hours=None, sources=None, texts=None):
    """Articles a, b, c… an hour apart, each from its own source."""
    ids = "abcdefgh"[: len(titles)]
    rows = zip(ids, titles, texts or [""] * len(ids), hours or range(len(ids)), sources or ids, strict=True)
    return [
        Article(id_, title, text, f"1970-01-{1 + hour // 24:02}T{hour % 24:02}:00", source, None, "en", hour * 3600.0)
        for id_, title, text, hour, source in rows
    ]


def stories(articles, context=None, **settings):
    found = STORIES.detect(articles, STORIES.configure(settings), context)
    return " ".join(sorted("".join(sorted(story.article_ids)) for story in found))


@pytest.mark.parametrize("method", [*LINKAGES, "sliding-window"])
def test_each_method_finds_plain_stories(method):
    assert stories(news(FLOOD + STRIKE), method=method) == "abc de"
    assert stories(news(FLOOD[:1]), method=method) == "a"
    assert stories(news(["", "", "?"]), method=method) == "a b c"


@pytest.mark.parametrize("weighting", get_args(Weighting))
@pytest.mark.parametrize("name", get_args(Distance))
def test_each_distance_and_weighting(name, weighting):
    settings = {"method": "average", "distance": name, "weighting": weighting, "threshold": 0.02}
    assert stories(news([*FLOOD, *STRIKE, ""]), **settings) == "abc de f"
    assert stories(news(["", ""]), **settings) == "a b"


def test_distances_match_their_definitions():
    a, b = np.array([3, 1, 0, 2.0]), np.array([1, 0, 4, 2.0])
    expected = {
        "cosine": 1 - distance.cosine(a, b),
        "euclidean": 1 - distance.euclidean(a / np.linalg.norm(a), b / np.linalg.norm(b)) / np.sqrt(2),
        "manhattan": 1 - distance.cityblock(a / a.sum(), b / b.sum()) / 2,
        "jaccard": np.minimum(a, b).sum() / np.maximum(a, b).sum(),
        "dice": 1 - distance.braycurtis(a, b),
        "jensen-shannon": 1 - distance.jensenshannon(a, b, base=2) ** 2,
    }
    vectors = sparse.csr_matrix([a, b], dtype=np.float32)
    found = {name: similarities(vectors, np.array([0]), np.array([1]), name, silent)[0] for name in get_args(Distance)}
    assert found == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("method", ["average", "complete"])
def test_sparse_linkage_matches_scipy(method):
    random = np.random.default_rng(0)
    first, second = np.triu_indices(60, 1)
    values = random.random(len(first)) * (random.random(len(first)) < 0.5)
    graph = Graph(60, first[values > 0], second[values > 0], values[values > 0])
    tree = agglomerate(graph, 0.2, method == "complete", None, silent)
    for least in (0.2, 0.35, 0.6):
        found, expected = tree.cut(least), fcluster(linkage(1 - values, method), 1 - least, "distance")
        assert ((found[:, None] == found) == (expected[:, None] == expected)).all()


def test_single_pass_chains_where_complete_linkage_does_not():
    chain = news(["ant bee cat", "bee cat dog", "dog elk fox"])
    assert stories(chain, method="single-pass") == "abc"
    assert stories(chain, method="complete") == "ab c"


@pytest.mark.parametrize("method", LINKAGES)
def test_the_heuristics(method):
    assert stories(news(FLOOD, hours=[1, 23, 25]), method=method, one_day=True) == "ab c"
    assert stories(news(FLOOD, sources="xyy"), method=method, one_per_source=True) == "ab c"


def test_choices_of_terms_take_effect_in_one_sweep():
    context = Context()
    articles = news(["Floods closing bridges", "Flooded bridge closed"], texts=["Leeds today", "Leeds today"])
    for settings, expected in (
        ({}, "a b"),
        ({"stemming": True}, "ab"),
        ({"title_weight": 0}, "ab"),
        ({"drop_hapax": True}, "ab"),
        ({"threshold": 0.04}, "ab"),
        ({"threshold": 0.1}, "a b"),
        ({"threshold": 0.1, "breadth": 1}, "ab"),
    ):
        assert stories(articles, context, method="average", **settings) == expected, settings


def test_overlapping_windows_make_one_long_story():
    assert stories(news(FLOOD, hours=[0, 6, 12]), method="sliding-window") == "abc"
    assert stories(news(FLOOD, hours=[0, 6, 20]), method="sliding-window") == "ab c"
    assert stories(news(FLOOD, hours=[0, 6, 20]), method="sliding-window", window_hours=12, step_minutes=60) == "abc"


def test_a_valid_cluster_needs_two_sources_that_are_not_copies():
    assert stories(news(FLOOD, sources="xxx"), method="sliding-window") == "a b c"
    assert stories(news([FLOOD[0]] * 2), method="sliding-window") == "a b"


@pytest.mark.parametrize(
    ("settings", "blank", "message"),
    [
        ({"method": "sliding-window"}, "time", "sliding-window needs a publication date .* 2 of 3"),
        ({"method": "sliding-window"}, "source", "sliding-window needs a source .* 2 of 3"),
        ({"method": "average", "one_day": True}, "time", "one_day needs a publication date .* 2 of 3"),
        ({"method": "complete", "one_per_source": True}, "source", "one_per_source needs a source .* 2 of 3"),
    ],
)
def test_missing_dates_and_sources_are_counted(settings, blank, message):
    first, *rest = news(FLOOD)
    with pytest.raises(StoryjudgeError, match=message):
        stories([first, *(article._replace(**{blank: None}) for article in rest)], **settings)


@pytest.mark.parametrize("lang", [None, "vi", "日本語"])
def test_stemming_without_a_stemmer_is_refused(lang):
    with pytest.raises(StoryjudgeError, match="has a stemmer"):
        stories([article._replace(lang=lang) for article in news(FLOOD)], method="average", stemming=True)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"stemming": True}, "stemming has no effect with method=learned"),
        ({"method": "average", "learn_from": "gold"}, "it needs method=learned"),
        ({"method": "single-pass", "window_hours": 2}, "it needs method=sliding-window"),
        ({"method": "sliding-window", "breadth": 0.5}, "breadth has no effect"),
        ({"method": "sliding-window", "step_minutes": 600}, "never be seen"),
    ],
)
def test_a_setting_without_effect_is_refused(settings, message):
    with pytest.raises(StoryjudgeError, match=message):
        STORIES.configure(settings)
