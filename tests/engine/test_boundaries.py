import csv
from collections import defaultdict
from itertools import combinations

import pytest

from storyjudge import Article, Candidate, StoryjudgeError
from storyjudge.formats.articles import Reading, read_articles
from storyjudge.kinds import CLUSTERING
from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.boundaries.links import link_features
from storyjudge_engine.detectors.boundaries.marking import joined_story_scores, shipped_weights
from storyjudge_engine.detectors.boundaries.measuring import measure
from storyjudge_engine.detectors.boundaries.settings import BOUNDARIES
from storyjudge_engine.detectors.boundaries.subjects import Subjects
from storyjudge_engine.progress import silent

BID = [
    "Norvane bids for Pellam shipyard in takeover worth 820 million",
    "Pellam shipyard gets takeover bid of 820 million from Norvane",
    "Norvane takeover bid values Pellam shipyard at 820 million",
    "Takeover bid: Norvane offers 820 million for Pellam shipyard",
]
STRIKE = [
    "Welders strike at Pellam over leaked memo on job cuts",
    "Pellam welders walk out on strike after job cuts memo",
    "Leaked memo on job cuts starts strike of Pellam welders",
    "Job cuts memo brings welders out on strike at Pellam",
]
SHOT = ["Two men killed in shooting in Chicago on Monday", "Chicago shooting on Monday leaves two men dead"] * 2
BURNT = ["Nine people injured in house fire in Boston on Friday", "House fire injures nine in Boston on Friday"] * 2


def story(titles, hours=1):
    return [
        Article(f"a{n:04}", title, f"{title}.", "2026-03-07", None, None, "en", n * hours * 3600.0)
        for n, title in enumerate(titles)
    ]


def marks(articles, context=None, **settings):
    context = context or Context()
    context.named = {"stories": [Candidate(tuple(article.id for article in reversed(articles)))]}
    return BOUNDARIES.detect(articles, BOUNDARIES.configure({"stories": "given", **settings}), context)


@pytest.mark.parametrize("method", ["both", "cuts"])
def test_a_turn_is_marked_with_the_articles_around_it_and_the_curve(method):
    articles = story(BID + STRIKE)
    [mark] = marks(articles, method=method)
    ids = [article.id for article in articles]
    assert (mark.fields, mark.article_ids) == ({"boundary": ids[4]}, tuple(ids[1:7]))
    assert (mark.details["story"], mark.details["turns"]) == (ids, [4])
    times, values = zip(*mark.details["curve"], strict=True)
    assert list(times) == [article.time for article in articles]
    assert max(values[:4]) < min(values[4:])


def test_overlap_compares_the_facts_of_crises():
    assert [mark.fields["boundary"] for mark in marks(story(SHOT + BURNT), method="overlap")] == ["a0004"]
    assert marks(story(SHOT * 2), method="overlap") == []


def test_one_event_has_no_turn():
    assert marks(story([*BID, *(f"{title}, report says" for title in reversed(BID))])) == []


def test_a_change_of_language_or_to_posts_is_no_turn():
    articles = story([*BID, *BID, "Offerta norvegese per i cantieri", "Offerta norvegese, cantieri in vendita"])
    assert marks(articles[:8] + [article._replace(lang="it") for article in articles[8:]]) == []
    assert marks(articles[:8] + [article._replace(title="") for article in articles[8:]]) == []


def test_a_huge_story_has_a_bounded_curve():
    [mark] = marks(story(BID * 250 + STRIKE * 250), method="cuts")
    assert mark.fields["boundary"] == "a1000"
    assert len(mark.details["curve"]) <= 100


def test_dates_are_needed_and_their_lack_is_reported():
    articles, context = story(BID + STRIKE), Context()
    with pytest.raises(StoryjudgeError, match="none of the 8"):
        marks([article._replace(time=None) for article in articles])
    assert marks([articles[0]._replace(time=None), *articles[1:]], context)
    assert context.findings["notes"] == ["Articles without a date were left out: 1."]


@pytest.mark.parametrize(("hours", "least", "note"), [(0, 6, "left whole"), (1, 9, "No story has 9")])
def test_it_says_why_nothing_was_divided(hours, least, note):
    context = Context()
    assert marks(story(BID + STRIKE, hours), context, min_articles=least) == []
    assert note in context.findings["notes"][0]


@pytest.fixture
def demo_stories(demo_files):
    """The demo's articles by id, and the articles of each gold story."""
    articles = {article.id: article for article, _ in read_articles(demo_files / "articles.jsonl", Reading())}
    stories = defaultdict(list)
    with (demo_files / "gold-clusters.csv").open(encoding="utf-8") as gold:
        for row in csv.DictReader(gold):
            stories[row["cluster"]].append(articles[row["article_id"]])
    return articles, stories


def test_the_demo_flood_turns_to_a_rescue_and_an_inquiry(demo_stories):
    articles, stories = demo_stories
    flood = stories["alessandria-flood"]
    found = BOUNDARIES.detect(list(articles.values()))
    for turns, expected in ((found, {"Helicopters"}), (marks(flood), {"Helicopters", "Prosecutors"})):
        assert expected <= {articles[mark.fields["boundary"]].title.split()[0] for mark in turns}
    assert [mark.score for mark in found] == sorted((mark.score for mark in found), reverse=True)


def test_full_texts_about_unrelated_disasters_are_not_chained(demo_stories):
    articles, stories = demo_stories
    subjects = Subjects(list(articles.values()), silent)

    def chance(*names):
        sides = ([[subjects.row_of[article.id] for article in stories[name]]] for name in names)
        return shipped_weights()["link"].probabilities(link_features(subjects, *sides))[0]

    others = ["mopti-market-bombing", "bradford-flats-fire", "kutaisi-earthquake", "sindh-bus-crash", "georgia-tornado"]
    chances = {pair: chance(*pair) for pair in combinations(["alessandria-flood", *others], 2)}
    assert max(chances.values()) < 0.5, chances
    assert chance("mopti-market-bombing", "mopti-curfew-protest") > 0.5


CRASH = [
    "Ferry Aurelia sinks off Tarvik with 40 aboard",
    "Dozens missing as ferry Aurelia sinks off Tarvik",
    "Tarvik ferry sinks: coastguard searches for Aurelia passengers",
    "Coastguard searches off Tarvik after Aurelia ferry sinks",
]
ARREST = [
    "Police arrest captain of Tarvik ferry Aurelia for manslaughter",
    "Aurelia captain arrested by police for manslaughter over Tarvik ferry",
    "Tarvik ferry: police hold Aurelia captain for manslaughter of passengers",
    "Manslaughter arrest for captain of ferry Aurelia, Tarvik police say",
]
SINGER = [
    "Singer Aurelia Voss cancels world tour with sore throat",
    "Sore throat makes Aurelia Voss cancel her world tour",
    "Aurelia Voss world tour cancelled as singer rests throat",
    "World tour off for singer Aurelia Voss after sore throat",
]


def wire(*days):
    titles = [(day, title) for day, some in enumerate(days) for title in some]
    return [
        Article(f"a{n:04}", title, source=f"outlet{n % 4}", lang="en", time=day * 86400.0 + n * 600)
        for n, (day, title) in enumerate(titles)
    ]


def test_a_sequel_is_a_turn_and_a_namesake_is_not():
    [mark] = BOUNDARIES.detect(wire(CRASH, SINGER, ARREST))
    assert mark.fields["boundary"] == "a0008"
    assert mark.details["story"] == [f"a{n:04}" for n in (0, 1, 2, 3, 8, 9, 10, 11)]
    assert BOUNDARIES.detect(wire(CRASH, SINGER), BOUNDARIES.configure({"threshold": 0.05})) == []


def test_a_long_text_weighs_no_more_than_a_long_headline():
    text = " ".join(f"w{n}x" for n in range(500))
    articles = [Article("bare", text[:100], time=0.0), Article("full", CRASH[0], text, time=0.0)]
    bare, full = Subjects(articles, silent).words.used.sum(axis=1).flat
    assert full == pytest.approx(bare)


def test_a_score_counts_the_doubt_that_both_sides_are_one_story():
    def score(sequel):
        articles = wire(CRASH, sequel)
        storylines = measure([articles], articles, "cuts", Context())
        return joined_story_scores(storylines, "cuts", Subjects(articles, silent), silent)[0][4]

    assert score(SINGER) < BOUNDARIES.settings().threshold < score(ARREST)


def test_marks_are_judged_and_scored(empty, judge):
    empty.articles.add(
        article._replace(published=f"2026-03-07T{hour:02}:00") for hour, article in enumerate(story(BID + STRIKE))
    )
    empty.runs.add("whole", CLUSTERING, [Candidate(tuple(f"a{n:04}" for n in range(8)))], {})
    empty.detect("boundaries", "turns", {"stories": "whole"})
    empty.tasks.create("Turns", runs=["turns"])
    judge(empty, "Turns", "Ana")
    empty.golds.build("Turns", "judged")
    assert empty.evaluate("turns", "judged")["exact"]["f1"].value == 1
