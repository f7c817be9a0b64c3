import json
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import count

import pytest

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.named_events import phrases
from storyjudge_engine.detectors.named_events.settings import NAMED_EVENTS
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article
from storyjudge_resources import FOLDER

NUMBERS = count()


def headline(title, day="2020-05-10", section="sport/football", source=None, lang="en"):
    number = next(NUMBERS)
    source = source or f"outlet{number % 7}.example"
    time = datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp()
    return Article(f"a{number}", title, "", day, source, f"https://{source}/{section}/story-{number}", lang, time)


def background():
    months = [f"{year}-{month:02}-15" for year in (2019, 2020, 2021) for month in range(1, 13)]
    return [headline(f"Council meets again about drains {month}", month) for month in months for _ in range(5)]


def coverage(name, *days, **more):
    frames = ("{}: winners and losers", "Crowds gather at the {}", "What to know ahead of the {}")
    return [
        headline(f"{frame.format(name)} in {'abcdefghij'[at]}shire", day, **more)
        for at, day in enumerate(days)
        for frame in frames
    ]


def events(articles, context=None, **settings):
    found = NAMED_EVENTS.detect(articles, NAMED_EVENTS.configure(settings), context)
    return {event.fields["name"]: event for event in found}


def only(articles, **settings):
    (event,) = events(articles, **settings).values()
    return event


def names(event):
    return {event.fields["name"], *event.fields["aliases"]}


@pytest.mark.parametrize(
    "name",
    [
        "Harbour Cup",
        "Cyclone Velora",
        "Lantern Day",
        "Zenicon 2020",
        "Leeds train derailment",
        "Tour of Brittany",
        "Black Friday",
        "Kids' Choice Awards",
        "U.S. Open",
    ],
)
def test_each_pattern_finds_its_names(name):
    assert only(background() + coverage(name, "2020-05-10", "2020-05-11")).fields["name"] == name


@pytest.mark.parametrize(
    "variants",
    [
        ("Mother’s Day", "Mothers Day", "Mother's Day 2020"),
        ("2016 Rio Olympics", "Rio Olympics 2016"),
        ("Harbour Fest", "Harbour Festival"),
        ("Velora Film Festival", "Velora Festival"),
    ],
)
def test_variants_are_one_event(variants):
    articles = [one for name in variants for one in coverage(name, "2020-05-10")]
    event = only(background() + [one._replace(title=f"{one.title} again {one.id}") for one in articles])
    assert names(event) == set(variants)
    assert event.details["support"] == 3 * len(variants)


@pytest.mark.parametrize(
    "different",
    [("Harbour Cup 2014", "Harbour Cup 2018"), ("Harbour Cup", "Women's Harbour Cup"), ("Easter", "Easter stampede")],
)
def test_different_events_stay_apart(different):
    articles = [one for name in different for one in coverage(name, "2020-05-10", "2020-05-11")]
    assert set(events(background() + articles, confidence=0.2)) == set(different)


def test_products_prices_and_dates_match_the_patterns_but_are_not_events():
    frames = (
        "New update for Zenphone 10 brings {}",
        "Zenphone 10 price cut to Rs 9 with {}",
        "Sales in May 2020 of {}",
    )
    articles = [headline(frame.format(thing)) for frame in frames for thing in ("cameras", "cases", "cables")]
    assert events(articles) == {}
    assert "Zenphone 10" in events(articles, method="thesis")
    assert "May 2020" not in events(articles, method="thesis")


def test_title_case_and_outlet_names_are_not_part_of_a_name():
    titles = ("Leaders Arrive For Cold Seas Summit", "Cold Seas Summit: Talks Begin", "Rivals Attend Cold Seas Summit")
    ending = " - Morning Bowl 24 | Daily Derby"
    articles = [headline(title + ending, source="derby.example") for title in (*titles, "Rain Due", "Bank Shuts Early")]
    assert list(events(background() + articles)) == ["Cold Seas Summit"]


@pytest.mark.parametrize(
    ("name", "days", "type_", "durations"),
    [
        ("Harbour Cup", ["2020-05-10"], "normal", [("2020-05", "2020-05")]),
        ("Harbour Cup", ["2019-12-30", "2021-01-02"], "recurrent", [("2019-12", "2019-12"), ("2021-01", "2021-01")]),
        ("Harbour Cup", [f"2020-0{month}-10" for month in range(3, 8)], "durative", [("2020-03", "2020-07")]),
        ("Leeds earthquake", ["2019-05-10", "2020-05-10"], "normal", [("2019-05", "2019-05"), ("2020-05", "2020-05")]),
    ],
)
def test_type_and_popular_months(name, days, type_, durations):
    event = only(background() + coverage(name, *days))
    assert event.fields["type"] == type_
    assert [(run["from"], run["to"]) for run in event.fields["durations"]] == durations
    assert event.details["months"] == {day[:7]: 3 for day in days}


def test_the_category_comes_from_urls():
    event = only(coverage("Harbour Cup", "2020-05-10", section="news/india/cricket/2020/may"))
    assert (event.fields["category"], event.details["category_words"]) == ("Sports", ["india", "cricket"])
    assert only(coverage("Lantern Day", "2020-05-10", section="article")).fields["category"] is None


@pytest.mark.parametrize(
    ("name", "sections", "category"),
    [
        ("Hurricane Odile", ["business"], "News"),
        ("Harbour Cup", ["article"], "Sports"),
        ("Harbour Cup", ["gaming"], "Games"),
        ("Lantern Day", ["sport/harbour-games"], "Sports"),
        ("Lantern Day", ["uk", "politics", "money"], "Society"),
    ],
)
def test_the_noun_counts_and_a_stray_section_does_not(name, sections, category):
    filed = [coverage(name, "2020-05-10", section=sections[at % len(sections)])[at] for at in range(3)]
    assert only(filed).fields["category"] == category


def test_copies_count_once_and_evidence_marks_the_name():
    articles = [one._replace(title=f"🌊 {one.title}") for one in coverage("Harbour Cup", "2020-05-10")]
    event = only(articles + [one._replace(id=f"copy of {one.id}") for one in articles])
    titles = {one.id: one.title for one in articles}
    assert event.details["support"] == 3
    assert {titles[at["article_id"]][at["start"] : at["end"]] for at in event.details["evidence"]} == {"Harbour Cup"}


def test_examples_are_few_and_span_the_coverage():
    articles = [headline(f"Harbour Cup: {n} fans in town", f"2020-{n // 10 + 1:02}-01") for n in range(100)]
    examples = only(articles).article_ids
    assert (len(examples), examples[0], examples[-1]) == (30, articles[0].id, articles[-1].id)


def test_missing_dates_and_urls_are_counted():
    context = Context()
    bare = [Article(one.id, one.title) for one in coverage("Harbour Cup", "2020-05-10")]
    assert only(bare, context=context).details["months"] == {}
    assert [note[:28] for note in context.findings["notes"]] == [
        "3 of 3 articles have no date",
        "3 of 3 articles have no URL,",
    ]


def test_names_that_begin_with_their_noun_in_an_undeclared_language():
    titles = ("Festival di Cannes: tutti i vincitori", "Applausi al Festival di Cannes per il nuovo film italiano")
    assert list(events([headline(title, lang=None) for title in titles])) == ["Festival di Cannes"]


def test_articles_are_only_iterated_and_forgetting_rare_phrases_keeps_common_ones(monkeypatch):
    monkeypatch.setattr(phrases, "_ROOM", 20)
    articles = coverage("Harbour Cup", "2020-05-10") + [headline(f"Town{n}x Cup is off") for n in range(60)]

    class Lazy(Sequence):
        passes = 0
        __getitem__ = None

        def __len__(self):
            return len(articles)

        def __iter__(self):
            self.passes += 1
            return iter(articles)

    lazy = Lazy()
    assert list(events(lazy)) == ["Harbour Cup"]
    assert lazy.passes == 3


def test_the_demo_has_yearly_events():
    rows = map(json.loads, (FOLDER / "demo" / "articles.jsonl").read_text("utf-8").splitlines())
    found = events([headline(row["title"] or "", row["published"][:10], lang=row["lang"]) for row in rows])
    assert [found[name].fields["type"] for name in ("Open Doorstep Day", "Halcyon Cup")] == ["recurrent"] * 2


def test_a_setting_without_effect_is_refused():
    with pytest.raises(StoryjudgeError, match="confidence has no effect"):
        NAMED_EVENTS.configure({"method": "thesis", "confidence": 0.9})


def test_an_edition_that_only_rare_variants_mention_is_not_parted():
    days = ["2020-05-10"] * 10
    usual = [one for _ in range(14) for one in coverage("Harbour Cup 2020", *days)]
    rare = coverage("Zenith Harbour Cup 2020", *days[:2]) + coverage("Zenith Harbour Cup 2021", *days[:2])[:5]
    numbered = [one._replace(title=f"{one.title} again {one.id}") for one in usual + rare]
    event = only(background() + numbered)
    assert (event.fields["name"], event.details["support"]) == ("Harbour Cup 2020", len(numbered))


def test_a_quotation_that_ends_a_headline_does_not_label_its_first_words():
    def confidence(opening, closing):
        titles = [f"Harbour Cup win was {opening}{word}{closing}" for word in ("sweet", "lucky", "hard", "late")]
        articles = background() + [headline(title, source="a.example") for title in titles]
        return events(articles, confidence=0)["Harbour Cup"].details["confidence"]

    assert confidence('"', '"') == confidence("“", "”")
