"""One incident, one event: what `events` makes of ordinary news."""

import json
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events.settings import EVENTS
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate
from storyjudge_resources import FOLDER

TUESDAY = datetime(2025, 6, 10, 9, tzinfo=UTC)


def news(*items, hours=1):
    """Each item is a title, or a title with a text and a language. They come from different outlets, `hours` apart."""
    articles = []
    for number, item in enumerate(items):
        title, text, lang = (item, "", "en") if isinstance(item, str) else (*item, "en")[:3]
        moment = TUESDAY + timedelta(hours=hours * number)
        articles.append(
            Article(str(number), title, text, moment.isoformat(), f"outlet{number}", None, lang, moment.timestamp())
        )
    return articles


def detect(articles, named=None, **settings):
    named = named or {}
    return EVENTS.detect(articles, EVENTS.configure(dict.fromkeys(named, "given") | settings), Context(named=named))


def groups(events):
    return sorted(sorted(event.article_ids) for event in events)


@pytest.mark.parametrize(
    "item",
    [
        (
            "Driver jailed for crash that killed four",
            "A court sentenced a lorry driver on Tuesday over a crash in 2022.",
        ),
        ("Town marks 20 years since ferry disaster", "Relatives of the 60 people who drowned in 2005 laid wreaths."),
        ("Tobacco firm settles lawsuit", "The firm settled over smoking, which kills 400,000 people every year."),
        "Outrage as governor calls tax audit a 'lynching'",
        ("Condenado a 18 años por el asesinato de su vecino en 2020", "", "es"),
        ("Muere a los 93 años la poeta Inés Valcárcel", "", "es"),
    ],
)
def test_trials_anniversaries_totals_and_figures_of_speech_are_no_events(item):
    assert detect(news(item)) == []


def test_old_incidents_are_kept_on_request_and_marked():
    articles = news(("Driver jailed for crash that killed four", "He was sentenced on Tuesday over the crash in 2022."))
    (found,) = detect(articles, only_current=False)
    assert (found.fields["killed"], found.details["not_current"]) == (4, "old")


def test_like_incidents_in_different_places_stay_apart():
    titles = [f"Motorcyclist killed in crash in {place}" for place in ("Ohio", "Glasgow", "Brisbane", "Nairobi")]
    assert groups(detect(news(*titles))) == [["0"], ["1"], ["2"], ["3"]]


def test_unlike_incidents_in_one_country_stay_apart_though_they_share_a_story():
    articles = news(
        "Factory fire in Bangladesh kills at least 40",
        "Bangladesh factory fire: 40 dead",
        "Gunmen shoot dead seven in Bangladesh",
        "Seven killed in Bangladesh shooting",
    )
    found = detect(articles, {"stories": [Candidate(("0", "1", "2", "3"), score=0.6)]})
    assert sorted((event.fields["type"], event.fields["killed"]) for event in found) == [("fire", 40), ("shooting", 7)]


def test_a_golds_stories_are_kept_as_they_are():
    articles = news(
        "Avalanche in Nepal kills nine", "Nine dead in Nepal avalanche", "Nepal avalanche kills nine climbers"
    )
    assert groups(detect(articles)) == [["0", "1", "2"]]
    gold = [Candidate(("0", "1")), Candidate(("2",))]
    assert groups(detect(articles, {"stories": gold})) == [["0", "1"], ["2"]]


def test_boundaries_cut_a_story():
    articles = news("Bomb kills five in Kabul", "Five dead in Kabul blast", "Second bomb kills 20 in Kabul")
    named = {"stories": [Candidate(("0", "1", "2"))], "boundaries": [Candidate(("1", "2"), {"boundary": "2"})]}
    assert groups(detect(articles, named)) == [["0", "1"], ["2"]]


def test_one_incident_in_three_languages_is_one_event():
    articles = news(
        "Landslide in Peru kills 45 people",
        ("Un deslizamiento de tierra deja 45 muertos en Perú", "", "es"),
        ("Glissement de terrain au Pérou : 45 morts", "", "fr"),
    )
    assert groups(detect(articles)) == [["0", "1", "2"]]


def test_a_follow_up_joins_the_report_and_leaves_its_date():
    articles = news(
        (
            "Three killed in stabbing at Malmo market",
            "Three people were stabbed to death in Malmo on Monday, police said.",
        ),
        ("Prime minister visits Malmo and mourns stabbing victims", "She laid flowers at the market on Thursday."),
        hours=48,
    )
    (found,) = detect(articles)
    assert (found.article_ids, found.details["follow_ups"], found.fields["date"]) == (("0", "1"), ["1"], "2025-06-09")


def test_a_report_of_two_incidents_feeds_both():
    text = (
        "A car bomb killed six people in Quetta on Monday, police said. "
        "In a separate incident, a bus crash killed 14 passengers in Lahore."
    )
    found = detect(news(("Car bomb kills six in Quetta", text), "Bus crash in Lahore kills 14"))
    summary = sorted((one.fields["place"][0][0], one.fields["killed"], one.article_ids) for one in found)
    assert summary == [("Lahore", 14, ("0", "1")), ("Quetta", 6, ("0",))]


def test_an_articles_main_incident_comes_first():
    text = "A man was injured in a shooting in Lyon on Monday. Elsewhere, an earthquake killed 300 people in Chile."
    found = detect(news(("", text)), stories="none", only_current=False)
    assert [(event.fields["type"], event.details["in_passing"]) for event in found] == [
        ("shooting", False),
        ("earthquake", True),
    ]


@pytest.mark.parametrize(
    ("item", "killed"),
    [
        (
            (
                "Gunman wounds two in Aarhus",
                "Two people were wounded in Aarhus on Monday. The gunman admired a man who killed 51 in New Zealand.",
            ),
            None,
        ),
        ("Inmate who killed 12 people is killed by cellmate in Ohio prison", 1),
    ],
)
def test_another_incidents_dead_are_not_counted(item, killed):
    assert detect(news(item), only_current=False)[0].fields["killed"] == killed


def test_one_stray_headline_does_not_outweigh_many_and_each_figure_is_kept():
    titles = [f"Chile earthquake kills {count}" for count in (*[20] * 8, *[34] * 8, 3400)]
    articles = news(*titles)
    (found,) = detect(articles, {"stories": [Candidate(tuple(one.id for one in articles))]})
    assert found.fields["killed"] == 34
    last = found.details["reported"]["killed"][-1]
    assert (last["value"], last["source"], last["published"]) == (3400, "outlet16", articles[-1].published)
    assert titles[-1][last["start"] : last["end"]] == "kills 3400"


@pytest.mark.parametrize(
    ("title", "text", "place"),
    [
        (
            "British strike kills five",
            "British jets killed five fighters in Libya on Monday, British officials said.",
            "Libya",
        ),
        (
            "Ten die in Indian bus crash",
            "NEW DELHI (AP) - Ten people died in a bus crash in the state of Odisha on Monday.",
            "Odisha",
        ),
    ],
)
def test_the_place_is_not_the_attackers_country_or_the_dateline(title, text, place):
    assert detect(news((title, text)))[0].fields["place"][0] == [place]


@pytest.mark.parametrize(
    ("item", "place"),
    [
        ("Car bomb kills six in Somalia's capital", "Mogadishu, Banaadir, Somalia"),
        ("Four die in plane crash in Washington state", "Washington, United States"),
        ("Bus crash kills 12 in Mexico", "Mexico"),
        (("Incendio deja 12 muertos en México", "", "es"), "Mexico"),
        ("Three killed in UVA shooting", ""),
    ],
)
def test_a_name_is_read_as_the_report_means_it(item, place):
    (found,) = detect(news(item))
    assert ", ".join(name for (name,) in found.fields["place"]) == place


@pytest.mark.parametrize(
    ("item", "country", "lat", "lon"),
    [
        ("Gunmen kill 20 in northeast Nigeria", "Nigeria", 11.5, 12.5),
        ("Gunmen kill 20 in southern Nigeria", "Nigeria", 5, 7),
        (("Mali : dix soldats tués dans une attaque dans le nord", "", "fr"), "Mali", 16.5, -2),
        (("Mueren 15 personas en un accidente de autobús en el sur de Perú", "", "es"), "Peru", -16, -71),
    ],
)
def test_a_direction_moves_a_countrys_point(item, country, lat, lon):
    (found,) = detect(news(item))
    assert found.fields["place"] == [[country]]
    assert (found.fields["lat"], found.fields["lon"]) == pytest.approx((lat, lon), abs=2)


@pytest.mark.parametrize(
    ("titles", "perpetrators"),
    [
        (["Soldiers kill nine villagers in Chad"], [["Soldiers"]]),
        (["Minister denies that soldiers killed nine villagers in Chad"], []),
        (["Man kills three shoppers in Lyon", "Attacker kills three shoppers in Lyon"], [["Man"]]),
        (["Nine villagers killed in Chad"] * 30 + ["Soldiers kill nine villagers in Chad"], []),
    ],
)
def test_a_perpetrator_is_named_once_and_not_on_a_denial_or_a_stray_report(titles, perpetrators):
    articles = news(*titles)
    (found,) = detect(articles, {"stories": [Candidate(tuple(one.id for one in articles))]}, only_current=False)
    assert found.fields["perpetrators"] == perpetrators


@pytest.mark.parametrize(
    ("title", "kind", "killed"),
    [("Gunmen abduct four students in Kaduna", "kidnapping", None), ("Man in his 20s shot dead", "shooting", 1)],
)
def test_gunmen_need_not_shoot_and_an_age_is_no_toll(title, kind, killed):
    (found,) = detect(news(title), only_current=False)
    assert (found.fields["type"], found.fields["killed"]) == (kind, killed)


@pytest.mark.parametrize(
    "item",
    [
        "Six killed as trailer rams into bus in Kaduna",
        ("Niger : la saison des pluies fait 30 morts dans des inondations à Niamey", "", "fr"),
        ("Una serie de ataques armados deja diez muertos en Guayaquil", "", "es"),
    ],
)
def test_a_word_that_television_uses_too_hides_no_incident(item):
    assert len(detect(news(item))) == 1


def test_confidence_ranks_the_list_and_can_be_lowered():
    articles = news("Man held after brawl outside pub", "Bus crash in Ghana kills 22", "Fire damages shed")
    scores = [event.score for event in detect(articles, min_confidence=0)]
    assert np.all(np.diff(scores) <= 0) and scores[0] > 0.9
    assert len(detect(articles, min_confidence=0.9)) == 1 < len(scores)


def test_a_setting_that_would_be_ignored_is_refused():
    with pytest.raises(StoryjudgeError, match="min_confidence has no effect"):
        EVENTS.configure({"only_current": False, "min_confidence": 0.8})


def test_the_demos_flood_is_one_event():
    rows = map(json.loads, (FOLDER / "demo" / "articles.jsonl").read_text(encoding="utf-8").splitlines())
    articles = [
        Article(
            row["id"],
            row["title"] or "",
            row["text"],
            row["published"],
            row["source"],
            None,
            row["lang"],
            datetime.fromisoformat(row["published"]).timestamp(),
        )
        for row in rows
    ]
    about = {one.id for one in articles if "Alessandria" in one.text}
    (flood,) = (event for event in detect(articles) if about.intersection(event.article_ids))
    assert (flood.fields["type"], flood.fields["killed"], flood.fields["place"][0]) == ("flood", 14, ["Alessandria"])
    assert all(figure["value"] for figure in flood.details["reported"]["killed"])  # Not the rescue's "nobody had died".
