import json
import random
from itertools import combinations

import numpy as np
import pytest

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.posts import detector, graph, layout
from storyjudge_engine.detectors.posts.cleaning import Steps, clean
from storyjudge_engine.detectors.posts.margins import refine
from storyjudge_engine.detectors.posts.settings import POSTS, PostSettings
from storyjudge_engine.errors import Cancelled, StoryjudgeError
from storyjudge_engine.progress import silent
from storyjudge_engine.records import Article
from storyjudge_engine.text.dates import DAY

EVENTS = {
    "fire": ("#HarbourFire Marlow", "warehouse blaze smoke firefighters docks flames evacuated crews burning sirens"),
    "cup": ("#CupFinal Rovers", "goal penalty striker keeper match stadium fans trophy referee winner"),
    "vote": ("#Elecciones Valdoria", "votos urnas candidata presidente recuento partido escaños campaña sondeo mesa"),
    "flood": ("#наводнение Заречье", "река вода дамба спасатели дома эвакуация дождь мост уровень берег"),
}
METHODS = ("merged", "max-margin", "dbscan", "k-means", "mini-batch-k-means")


def event_posts(event, count, day=None, name=None):
    names, vocabulary = EVENTS[event]
    chance = random.Random(name or event)
    return [
        Article(
            f"{name or event}-{number}",
            text=f"{names} {' '.join(chance.sample(vocabulary.split(), 4))}",
            time=None if day is None else DAY * (day + chance.random()),
        )
        for number in range(count)
    ]


POSTED = [post for event, count in zip(EVENTS, (60, 40, 25, 12), strict=True) for post in event_posts(event, count)]


def posts_of(*texts):
    return [Article(str(number), text=text) for number, text in enumerate(texts)]


def detect(posts, context=None, **values):
    return POSTS.detect(posts, POSTS.configure(values), context)


def events_in(candidates):
    return [{id_.split("-")[0] for id_ in candidate.article_ids} for candidate in candidates]


def cleaned(text, *others, **steps):
    return " ".join(clean(posts_of(text, *others), Steps(**steps))[0].words)


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("RT @anna_b: Bridge closed https://t.co/x1 via @news", "Bridge closed"),
        ("Roads &amp; rail shut pic.twitter.com/abc htt…", "Roads rail shut"),
        ("#PrayForMarlow #storm2031 #BBCNews #high_tide", "Pray For Marlow storm 2031 BBC News high tide"),
        ("heeeelp this is goooood hahahaha", "help this is good haha"),
        ("AAA says 1000 cars", "AAA says 1000 cars"),
        ("ppl pls stay home", "people please stay home"),
        ("the U.S. bank closed its ATM", "the U S bank closed its ATM"),
        ("siete u ocho heridos según fuentes", "siete u ocho heridos según fuentes"),
    ],
)
def test_cleaning(raw, expected):
    assert cleaned(raw) == expected


@pytest.mark.parametrize(("lang", "first"), [("en-GB", "people"), ("und", "people"), ("es", "ppl")])
def test_a_language_tag_that_names_no_language_is_ignored(lang, first):
    assert clean([Article("a", text="ppl stay home", lang=lang)], Steps())[0].words[0] == first


@pytest.mark.parametrize("tag", ["زِلْزَال", "भूकंप", "น้ำท่วม"])
def test_a_hashtag_keeps_its_vowel_marks(tag):
    assert clean(posts_of(f"#{tag} now"), Steps())[0].hashtags == [tag]


def test_a_hashtag_without_capitals_is_split_as_other_posts_suggest():
    assert cleaned("#harbourfire", "#HarbourFire") == "Harbour Fire"
    assert cleaned("#harbourfire", *["fire at the harbour"] * 2) == "harbour fire"
    assert cleaned("#YouTube", *["seen on YouTube"] * 2) == "YouTube"


def test_spelling_is_corrected_but_names_are_not():
    others = ["the earthquake shook the market"] * 6
    assert cleaned("a strong earthqake hit the town", *others) == "a strong earthquake hit the town"
    assert cleaned("the town of markat was badly hit", *others) == "the town of market was badly hit"
    assert "markat" in cleaned("the town of markat was badly hit", "news from Markat", *others)


@pytest.mark.parametrize("step", Steps._fields)
def test_each_cleaning_step_can_be_turned_off(step):
    texts = ["@anna ppl say the earthqake was sooooo strong here #OldTown", *["an earthquake"] * 3]
    assert cleaned(*texts, **{step: False}) != cleaned(*texts)


def test_events_are_found_without_their_number_largest_first():
    found = detect(POSTED)
    assert events_in(found) == [{event} for event in EVENTS]
    assert "Marlow" in found[0].details["terms"][:3]
    assert all(candidate.score > 0.8 for candidate in found)


def test_words_may_be_in_the_title():
    assert detect([post._replace(title=post.text, text="") for post in POSTED]) == detect(POSTED)


def test_time_tells_apart_events_with_the_same_words():
    others = event_posts("cup", 40, 50) + event_posts("vote", 40, 100) + event_posts("flood", 40, 150)
    posts = event_posts("fire", 40, 0) + event_posts("fire", 40, 200, "later") + others
    assert {"fire"} in events_in(detect(posts, breadth=-1))
    assert {"fire", "later"} in events_in(detect(posts, use_time=False))


def test_an_unrelated_post_stays_alone():
    last = detect([*POSTED, Article("stray", text="Grandma knitted woollen socks")])[-1]
    assert (last.article_ids, last.score) == (("stray",), 0)


def test_copies_stay_together_and_empty_posts_do_not():
    found = detect(posts_of("Bridge closed", "RT @a: bridge closed http://t.co/1", "", "http://t.co/2"))
    assert [candidate.article_ids for candidate in found] == [("0", "1"), ("2",), ("3",)]


@pytest.mark.parametrize("values", [*({"method": method} for method in METHODS), {"vectors": "corpus"}], ids=str)
@pytest.mark.parametrize(
    "posts",
    [[], posts_of("one"), posts_of("", ""), posts_of(*["same words"] * 7), posts_of("地震です", "زلزال", "🔥\ud83d")],
    ids=["none", "one", "empty", "identical", "scripts"],
)
def test_every_post_is_placed_once(posts, values):
    found = detect(posts, **values)
    assert sorted(id_ for candidate in found for id_ in candidate.article_ids) == [post.id for post in posts]
    for candidate in found:
        json.dumps([candidate.score, candidate.details], allow_nan=False)
        assert candidate.details["typical"] in candidate.article_ids
        assert len(candidate.details["points"]) == len(candidate.article_ids)


@pytest.mark.parametrize(
    "values", [{"method": "max-margin"}, {"method": "dbscan"}, {"vectors": "corpus"}, {"vector_weight": 1}], ids=str
)
def test_other_methods_find_clear_events_and_repeat_themselves(values):
    found = detect(POSTED, **values)
    assert events_in(found[:3]) == [{"fire"}, {"cup"}, {"vote"}]
    assert detect(POSTED, **values) == found


@pytest.mark.parametrize("method", ["k-means", "mini-batch-k-means"])
def test_k_means_makes_as_many_clusters_as_asked_or_as_the_default_finds(method):
    found = detect(POSTED, method=method, clusters=12)
    assert [len(events) for events in events_in(found)] == [1] * 12
    assert detect(POSTED, method=method, clusters=12) == found
    assert len(detect(POSTED, method=method)) == len(EVENTS)


def test_refinement_returns_misplaced_posts():
    features, linked = detector.prepare(POSTED, PostSettings(), Context())
    truth = np.array([list(EVENTS).index(POSTED[first].id.split("-")[0]) for first in features.firsts])
    wrong = truth.copy()
    wrong[:4] = 1
    assert np.array_equal(refine(wrong, features.terms, linked.links(), 3, silent, keep_noise=True), truth)


def test_the_shortcuts_for_large_corpora_find_the_same_events(monkeypatch):
    monkeypatch.setattr(graph, "_CHUNK", 50)
    monkeypatch.setattr(graph, "_MOST_POSTS_A_TERM", 30)
    monkeypatch.setattr(layout, "_LANDMARKS", 2)
    assert events_in(detect(POSTED)) == [{event} for event in EVENTS]


def test_clusters_lie_apart_on_the_map():
    clouds = [np.array(candidate.details["points"]) for candidate in detect(POSTED)]
    assert all(cloud.min() >= 0 and cloud.max() <= 1 for cloud in clouds)
    for first, second in combinations(clouds, 2):
        assert np.linalg.norm(first[:, None] - second, axis=2).min() > 0.01


@pytest.mark.parametrize("values", [{"radius": 0.2}, {"clusters": 3}, {"method": "dbscan", "rounds": 1}], ids=str)
def test_a_setting_without_effect_is_refused(values):
    with pytest.raises(StoryjudgeError, match="has no effect with method="):
        POSTS.configure(values)


def test_a_sweep_reuses_features_until_they_would_change():
    stages = []
    context = Context(progress=lambda stage, *_: stages.append(stage))
    detect(POSTED, context)
    stages.clear()
    assert detect(POSTED, context, breadth=0.3) == detect(POSTED, breadth=0.3)
    assert "Cleaning posts" not in stages
    detect(POSTED, context, split_hashtags=False)
    assert "Cleaning posts" in stages


def test_progress_can_cancel():
    def cancel(stage, *_):
        if stage == "Refining clusters":
            raise Cancelled

    with pytest.raises(Cancelled):
        detect(POSTED, Context(progress=cancel))
