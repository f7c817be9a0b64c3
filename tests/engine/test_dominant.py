from datetime import date, timedelta

import pytest

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.dominant import learned
from storyjudge_engine.detectors.dominant.peaks import coverage_peaks
from storyjudge_engine.detectors.dominant.settings import DOMINANT
from storyjudge_engine.detectors.dominant.superstrings import superstrings
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article

QUAKE = [
    "Earthquake kills dozens in Kathmandu",
    "Rescue teams search rubble in Kathmandu after earthquake",
    "Death toll rises as earthquake flattens temples in Kathmandu",
    "Nepal earthquake: rescue teams reach cut-off villages",
    "Aftershocks hamper rescue teams in Kathmandu",
    "Earthquake survivors in Nepal sleep outdoors as aftershocks go on",
    "Aid arrives in Kathmandu as earthquake toll climbs",
    "Powerful earthquake strikes Nepal",
]
OTHERS = [
    "Central bank holds interest rates",
    "Striker signs five-year contract",
    "Violinist wins music prize",
    "Carmaker recalls faulty airbags",
    "Comet photographed before dawn",
    "Teachers vote on pay offer",
    "Cheese prices fall in supermarkets",
    "Senator denies bribery charge",
    "Phone maker unveils folding screen",
    "Zoo welcomes baby giraffe",
    "Novelist publishes memoir",
    "Study links coffee to longer life",
]
NEWS = [
    Article(f"a{number}", title, published=f"2026-03-{number + 1 if title in OTHERS else 4:02}", lang="en")
    for number, title in enumerate(QUAKE + OTHERS)
]
STORY = {article.id for article in NEWS if article.title in QUAKE}


def detect(articles=NEWS, context=None, **settings):
    return DOMINANT.detect(articles, DOMINANT.configure(settings), context)


def chosen(found):
    return {one.fields["item"] for one in found if one.fields["label"] == "1"}


def test_every_article_is_labelled_and_the_story_is_described():
    context = Context()
    found = detect(context=context)
    assert chosen(found) == STORY
    assert sorted(one.article_ids for one in found) == sorted((article.id,) for article in NEWS)
    assert [one.score for one in found] == sorted((one.score for one in found), reverse=True)
    assert context.findings["places"][0] == ["Kathmandu", 5]
    assert context.findings["keywords"][0] == ["earthquake", 7]
    assert context.findings["predicted_share"] == 0.4
    assert context.findings["timeframe"] == ["2026-03-04", "2026-03-20"]
    [spans] = [one.details["evidence"] for one in found if one.article_ids == ("a0",)]
    assert {QUAKE[0][span["start"] : span["end"]] for span in spans} == {"Earthquake", "Kathmandu"}


def test_the_order_of_the_articles_changes_nothing():
    assert detect(NEWS[::-1]) == detect()


def test_the_threshold_is_the_dial_and_only_cuts_again():
    assert DOMINANT.dial({}).setting == "threshold"
    stages = set()
    context = Context(lambda stage, *_: stages.add(stage))
    detect(context=context)
    assert "Scoring articles" in stages
    stages.clear()
    assert chosen(detect(context=context, threshold=1)) == set()
    assert context.findings["predicted_share"] == 0
    assert "Scoring articles" not in stages


def test_articles_outside_the_sample_are_scored_too(monkeypatch):
    monkeypatch.setattr(learned, "_SAMPLE", 15)
    assert chosen(detect()) == STORY


def test_unrelated_articles_have_no_dominant_story():
    context = Context()
    assert chosen(detect(NEWS[len(QUAKE) :], context)) == set()
    assert "No story" in context.findings["notes"][0]


def test_the_published_relscore_averages_the_shares_of_trending_keywords_and_places():
    scores = {one.fields["item"]: one.score for one in detect(method="published", trending=1)}
    assert scores["a0"] == pytest.approx((1 / 4 + 1) / 2)
    assert scores["a8"] == 0


def test_peak_takes_the_busiest_days_and_notes_the_undated():
    context = Context()
    found = detect([*NEWS, Article("undated", QUAKE[0])], context, timeframe="peak")
    assert {one.fields["item"] for one in found} == STORY
    assert context.findings["timeframe"] == ["2026-03-04", "2026-03-04"]
    assert context.findings["notes"] == ["1 of 21 articles lack a publication date, and were left out."]


def test_only_a_peak_needs_dates():
    undated, context = [article._replace(published=None) for article in NEWS], Context()
    assert chosen(detect(undated, context)) == STORY
    assert context.findings["timeframe"] is None
    with pytest.raises(StoryjudgeError, match="20 of 20 articles lack a publication date"):
        detect(undated, timeframe="peak")


def test_a_setting_without_effect_is_refused():
    with pytest.raises(StoryjudgeError, match="needs method=published"):
        detect(trending=9)


def test_superstrings_match_whole_words_and_ignore_stray_long_forms():
    state = ("jammu", "and", "kashmir")
    uses = {("jammu",): 4, ("kashmir",): 9, state: 5, ("kashmiri",): 3, ("delhi",): 50, ("delhi", "gate"): 1}
    heads = superstrings(uses, 0.2)
    assert heads["jammu",] == heads["kashmir",] == state
    assert (heads["kashmiri",], heads["delhi",]) == (("kashmiri",), ("delhi",))


def days(*counts):
    return {(date(2026, 3, 1) + timedelta(number)).isoformat(): count for number, count in enumerate(counts)}


def test_peaks_come_best_first_and_last_while_coverage_stays_high():
    counts = days(10, 10, 30, 10, 10, 10, 10, 90, 70, 50, 12, 10, 10, 10)
    assert coverage_peaks(counts, 5) == [("2026-03-08", "2026-03-10"), ("2026-03-03", "2026-03-03")]
    assert coverage_peaks(counts, 1) == [("2026-03-08", "2026-03-10")]


def test_a_peak_is_measured_against_its_own_time():
    assert coverage_peaks(days(*[10] * 20, 60, *[10] * 20, *[100] * 40), 1) == [("2026-03-21", "2026-03-21")]


def test_peaks_of_little_or_nothing():
    assert coverage_peaks({}, 3) == coverage_peaks({"2026": 4, "": 2}, 3) == coverage_peaks(days(5), 0) == []
    assert coverage_peaks(days(5, 5, 5), 3) == [("2026-03-01", "2026-03-01")]
