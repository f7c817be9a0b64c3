"""Filtering, sorting and charting the candidates of a run."""

import csv
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyjudge import Article, Candidate, CandidateFilter, StoryjudgeError
from storyjudge.kinds import BURSTS, CLUSTERING, EVENTS, NAMED_EVENTS, SOURCES
from storyjudge.model.items import NamedPlace
from storyjudge.reports.charts import render
from storyjudge.reports.maps.places import country_of, level_of
from storyjudge_cli.main import main
from storyjudge_engine.text.dates import DAY, main_period

LEEDS = {"place": [["Leeds"], ["England"], ["United Kingdom"]], "lat": 53.8, "lon": -1.55}
GEORGIA = {"place": [["Georgia"], ["United States"]], "lat": 33.0, "lon": -83.6}


def event(number, articles, status="proposed", details=(), **fields):
    return Candidate(tuple(articles), fields, None, {"id": f"E{number}", "status": status, **dict(details)})


REGISTER = [
    event(1, "abc", "accepted", type="tropical storm", date="2026-03-01", killed=12, **LEEDS),
    event(2, "de", type="shooting", date="2026-03", killed=0, injured=4, **GEORGIA),
    event(3, "fgh", "rejected", type="flood", date="2026-03-06", killed=100, **LEEDS),
    event(9, "ijk", type=None, killed=None),
    event(10, "", "accepted", type="flood", date="1953-01-31", killed=2, place=[["Zeeland, Netherlands"]]),
]


@pytest.fixture
def ids(project):
    def matching(**wanted):
        found = project.explorer(EVENTS).matching(REGISTER, CandidateFilter(**wanted))
        return [int(one.details["id"][1:]) for one in found]

    return matching


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        ({}, [1, 2, 9, 10]),
        ({"status": "all"}, [1, 2, 3, 9, 10]),
        ({"status": "rejected"}, [3]),
        ({"type": "Natural disaster"}, [1, 10]),
        ({"type": "storm"}, [1]),
        ({"type": "violence > attack"}, [2]),
        ({"type": "tsunami"}, []),
        ({"type": "unknown"}, [9]),
        ({"country": "UK"}, [1]),
        ({"country": "United States"}, [2]),
        ({"country": "Georgia"}, []),
        ({"country": "Netherlands"}, [10]),
        ({"country": "unknown"}, [9]),
        ({"toll": 0}, [1, 2, 10]),
        ({"toll": 3}, [1]),
        ({"toll": "unknown"}, [9]),
        ({"toll": 1, "toll_of": "Injured"}, [2]),
        ({"since": "2026-03-09", "until": "2026-03-09"}, [2, 9]),
        ({"until": "2026-03-01"}, [1, 2, 10]),
        ({"search": "fire"}, [2]),
        ({"search": "e9"}, [9]),
        ({"search": "zeeland"}, [10]),
        ({"type": "natural disaster", "toll": 10, "status": "all", "sort": "killed"}, [3, 1]),
        ({"sort": "killed"}, [1, 10, 2, 9]),
        ({"sort": "killed:asc"}, [2, 10, 1, 9]),
        ({"sort": "ID:desc"}, [10, 9, 2, 1]),
        ({"sort": "date:desc"}, [1, 2, 10, 9]),
        ({"sort": "headline"}, [2, 1, 10, 9]),
        ({"sort": "first-day:desc"}, [9, 2, 1, 10]),
    ],
)
def test_filters_and_sorts(ids, wanted, expected):
    assert ids(**wanted) == expected


@pytest.mark.parametrize(
    ("wanted", "advice"),
    [
        ({"type": "flod"}, "They have: .*flood"),
        ({"country": "Narnia"}, "No country is called"),
        ({"toll": -1}, "0 or more"),
        ({"toll": 1, "toll_of": "dead"}, "Choose from: killed"),
        ({"toll_of": "injured"}, "Give a toll"),
        ({"since": "2026-03-09", "until": "2026-03-01"}, "is after the last"),
        ({"since": "March"}, "not a day"),
        ({"status": "done"}, "not a status"),
        ({"sort": "size"}, "Choose from: id, headline"),
    ],
)
def test_a_mistake_in_a_filter_is_named(ids, wanted, advice):
    with pytest.raises(StoryjudgeError, match=advice):
        ids(**wanted)


@given(st.lists(st.none() | st.integers(0, 9)), st.sampled_from(["asc", "desc"]))
def test_an_unknown_toll_sorts_last_either_way(project, tolls, way):
    events = [Candidate((), {"killed": toll}) for toll in tolls]
    found = project.explorer(EVENTS).matching(events, CandidateFilter(sort=f"killed:{way}"))
    known = sorted((toll for toll in tolls if toll is not None), reverse=way == "desc")
    assert [one.fields["killed"] for one in found] == known + [None] * tolls.count(None)


def test_stories_have_only_days_and_words_to_filter_by(project):
    explorer, stories = project.explorer(CLUSTERING), project.runs.candidates("run")
    options = explorer.filter_options(stories)
    assert options.has_days
    assert not (options.types or options.countries or options.tolls or options.statuses)
    assert explorer.matching(stories, CandidateFilter(since="2026-03-03", until="2026-03-04")) == stories[:2]
    for wanted in ({"toll": 1}, {"country": "Peru"}, {"type": "flood"}, {"status": "accepted"}):
        with pytest.raises(StoryjudgeError, match="These stories have no"):
            explorer.matching(stories, CandidateFilter(**wanted))


def test_a_schemes_own_fields_are_its_filters(project, write):
    fields = {"issue": "choices", "day": "date", "where": "place", "size": "count"}
    scheme = 'name = "protests"\nunit = "event"\n' + "".join(
        f'[[field]]\nname = "{name}"\ntype = "{type_}"\n'
        + ('labels = ["Labour", "Labour > Other", "Other"]\n' if name == "issue" else "")
        for name, type_ in fields.items()
    )
    project.schemes.add(write("protests.toml", scheme))
    rows = [["article_ids", *fields], ["a", "Labour > Other", "2026-01-02", "Lyon (45.75, 4.85)", "200-300"]]
    rows += [["b", "Other", "2026-02-02", "Peru", "1000"], ["c", "", "", "", ""]]
    explorer = project.explorer(project.runs.import_file(write("p.csv", rows), "p", kind="protests"))

    def articles(**wanted):
        found = explorer.matching(project.runs.candidates("p"), CandidateFilter(**wanted))
        return "".join(one.article_ids[0] for one in found)

    assert (articles(type="labour"), articles(type="Other"), articles(country="France")) == ("a", "b", "a")
    assert (articles(toll=200), articles(toll=201), articles(sort="size")) == ("ab", "b", "bac")
    assert articles(since="2026-02-01") == "bc"


@pytest.mark.parametrize(
    ("place", "country", "level"),
    [
        (NamedPlace(("Georgia",), 42.27, 42.8), "Georgia", "country"),
        (NamedPlace(("Georgia",), 33.01, -83.6), "United States", "region"),
        (NamedPlace(("Lebanon",), 40.34, -76.41), "United States", "town"),
        (NamedPlace(("Some farm",), -33.0, 147.0), "Australia", "town"),
        (NamedPlace((), 0.0, -30.0), "", "town"),
        (NamedPlace(("Paris", "Texas")), "United States", "town"),
        (NamedPlace(("Hyderabad",)), "", "town"),
        (NamedPlace(("The north",), 60.0, 10.0, "region"), "Norway", "region"),
    ],
)
def test_the_country_and_the_level_of_a_place(place, country, level):
    assert (country_of(place), level_of(place)) == (country, level)


def test_the_command_line_filters_what_it_shows_and_exports(project, capsys, tmp_path):
    def run(*words):
        with pytest.raises(SystemExit):
            main(["runs", words[0], str(project.path), "e", *words[1:]])
        return capsys.readouterr()

    project.runs.add("e", EVENTS, REGISTER)
    shown = run("show", "--toll", "1", "--sort", "killed:asc", "--json")
    assert [(row["ID"], row["Killed"]) for row in json.loads(shown.out)] == [("E10", 2), ("E1", 12)]
    assert "2 of 5 events" in shown.err
    assert "whole number" in run("show", "--toll", "many").err
    assert "Wrote 5 rows" in run("export", str(tmp_path / "all.csv")).err
    run("export", str(tmp_path / "some.csv"), "--country", "britain")
    with (tmp_path / "some.csv").open(encoding="utf-8-sig") as file:
        assert [row["id"] for row in csv.DictReader(file)] == ["E1"]


def figure(article, value, start=0, end=4):
    return {"value": value, "article_id": article, "field": "text", "start": start, "end": end}


def test_a_toll_is_unsure_if_the_detector_doubts_it_or_a_report_is_higher(project):
    explorer, rising = project.explorer(EVENTS), {"reported": {"killed": [figure("a", 1), figure("b", 3)]}}
    events = [
        event(1, "ab", details=rising, killed=3),
        event(2, "ab", details=rising, killed=1),
        event(3, "ab", details={"confidence": {"killed": 0.4}}, killed=1),
        event(4, "ab", details=rising | {"set_by": {"killed": "Ana"}}, killed=1),
    ]
    assert [explorer.doubts(one).get("killed") for one in events] == [None, "reports go up to 3", "only 40% sure", None]
    assert [row["Unsure"] for row in explorer.table(events).records()] == ["", "killed", "killed", ""]


@pytest.mark.parametrize("junk", ["text", 3, ["a"], {"killed": 5}, {"killed": [1, {"value": "x"}]}])
def test_an_imported_runs_details_may_hold_anything(project, junk):
    explorer, names = project.explorer(EVENTS), ("id", "status", "reported", "confidence", "set_by", "parent")
    odd = Candidate(("a",), {"killed": 2}, None, dict.fromkeys(names, junk))
    assert explorer.matching([odd], CandidateFilter("flood", sort="id")) == [odd]
    assert (explorer.tolls(odd), explorer.doubts(odd), explorer.filter_options([odd]).statuses) == ([], {}, {})
    assert explorer.infobox(odd)[0].value == "2"


def test_each_reported_figure_has_its_outlet_and_sentence(empty):
    text = "Rain fell all night. Mr. Day said that nine died. Roads are shut."
    empty.articles.add([Article("a", "", text, "2026-03-02", "Post"), Article("b", "", "Two died.", "2026-03-01")])
    reported = {"killed": [figure("a", 9, 39, 48), figure("b", 2), figure("gone", 5)]}
    (toll,) = empty.explorer(EVENTS).tolls(event(1, "ab", details={"reported": reported}, killed=9))
    assert [(one.value, one.outlet, one.sentence) for one in toll.figures] == [
        (2, "no source", "Two died."),
        (9, "Post", "Mr. Day said that nine died."),
    ]


def test_the_exported_map_starts_at_the_period_of_the_news(project, tmp_path):
    days = ["1953-01-31", "2026-02-27", "2026-03-03", "2026-03-04", "2026-03-05"]
    project.runs.add(
        "e", EVENTS, [Candidate((id_,), {"date": day, **LEEDS}) for id_, day in zip("abcde", days, strict=True)]
    )
    project.runs.export("e", tmp_path / "map.html")
    period = re.search(r'"period":(\[.*?\])', (tmp_path / "map.html").read_text(encoding="utf-8"))[1]
    assert json.loads(period) == ["2026-02-27", "2026-03-05"]


@pytest.mark.parametrize(
    ("days", "period"),
    [
        ([-25_000, *range(21)], (0, 20)),
        ([0, 150, 330], (0, 330)),
        ([*range(20), *range(4000, 4080)], (0, 4079)),
        ([7], (7, 7)),
    ],
)
def test_only_a_few_far_dates_are_strays(days, period):
    assert main_period(day * DAY for day in days) == (period[0] * DAY, period[1] * DAY)


def test_a_named_event_of_a_few_days_is_charted_by_day(project):
    project.articles.add([Article("old", "Strike report", published="1953-01-01")])
    strike = Candidate(("f",), {"name": 'Strike "report'}, None, {"months": {"2026-03": 3}})
    explorer = project.explorer(NAMED_EVENTS)
    chart = explorer.chart(strike)
    days, heights = chart.bars["Articles"]
    assert (days[0].day, days[-1].day, heights) == (1, 12, [0] * 5 + [1] * 3 + [0] * 4)
    assert "Mar" in render(chart, "svg").decode()
    assert explorer.matching([strike], CandidateFilter(since="2026-03-08")) == [strike]  # Beyond its examples.


def test_a_burst_shows_its_terms_by_day(project):
    burst = Candidate(("d", "e"), {"terms": ["fire", "Leeds"], "start": "2026-03-04", "end": "2026-03-05"})
    chart = project.explorer(BURSTS).terms_chart(burst)
    assert chart.rows == ["Any two together", "fire", "Leeds"]
    assert (chart.values[0], chart.values[2]) == ([0, 0, 0, 1, 1, *[0] * 7], [1] * 12)
    assert [name for name in chart.columns if "▶" in name] == ["▶ Wed 04 Mar", "▶ Thu 05 Mar"]


def test_sources_are_compared_by_their_articles_a_week():
    ranked = [
        Candidate((), {"query": query, "source": source}, 1, {"figures": {"Articles a week": weekly}})
        for query, source, weekly in (("sport", "Post", 3.0), ("sport", "Mail", 9.0), ("arts", "Post", 1.0))
    ]
    chart = SOURCES.comparison(ranked)
    assert (chart.rows, chart.columns, chart.values) == (["Mail", "Post"], ["sport", "arts"], [[9, None], [3, 1]])
    assert SOURCES.comparison(ranked[:2]).groups == ["Mail", "Post"]


def test_an_infobox_has_dates_and_only_an_incident_has_a_toll(empty):
    news = [
        ("Flood kills three in Leeds", "A flood killed three people in Leeds on Monday."),
        ("Leeds flood death toll rises to nine", "Nine people have died in Monday's flood in Leeds."),
        ("Nine dead in Leeds flood", "The flood in Leeds killed nine people, police said."),
        ("Book fair opens in York", "The York book fair opened to large crowds."),
    ]
    empty.articles.add(
        Article(str(at), title, text, f"2026-03-0{min(at, 1) + 2}T1{at}:00:00Z", f"Post {at}", lang="en")
        for at, (title, text) in enumerate(news)
    )
    flood, fair = (empty.explorer(empty.detect("infobox", word, {"query": word})) for word in ("flood", "fair"))
    date, days, killed = flood.subject_facts("flood")
    assert (date[1], days[1:]) == ("2026-03-02", ("2026-03-02 to 2026-03-03", "Most on 2026-03-03"))
    assert killed[:2] == ("Killed", "9")
    assert "nine" in killed[2].lower()
    assert fair.subject_facts("fair") == [("In the news", "2026-03-03", "")]
