"""Events against ACLED, UCDP and other tables that cite no articles. The rows are invented."""

import csv
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyjudge import Article, Candidate, StoryjudgeError, Tolerances
from storyjudge.kinds.events import EVENTS
from storyjudge.kinds.reference.event_table import EventTable
from storyjudge.kinds.reference.pairing import pair_events
from storyjudge.kinds.reference.places import Locator
from storyjudge.measures.similarity import kilometres
from storyjudge.model.dates import AmbiguousDates
from storyjudge.model.imports import RowsRefused
from storyjudge_resources import FOLDER

SAMPLES = Path(__file__).parent.parent / "samples"
ACLED, UCDP = ((SAMPLES / name).read_text(encoding="utf-8") for name in ("acled.csv", "ucdp.csv"))
PLACES = {
    "Maiduguri": (["Maiduguri", "Borno State", "Nigeria"], 11.8469, 13.1571),
    "Zaria": (["Zaria", "Nigeria"], 11.1113, 7.7227),
    "Sokoto": (["Sokoto", "Nigeria"], 13.0627, 5.2432),
    "Enugu": (["Enugu", "Nigeria"], 6.4413, 7.4988),
    "Goma": (["Goma", "Democratic Republic of the Congo"], -1.6741, 29.2285),
    "Paris": (["Paris", "France"], 48.8534, 2.3488),
    "Borno": (["Borno State", "Nigeria"], 11.0, 12.2),
    "Nigeria": (["Nigeria"], 9.08, 8.68),
    "": ([], None, None),
}


def event(type_, date, place, killed=None, **more):
    names, lat, lon = PLACES[place]
    fields = {"type": type_, "date": date, "place": [[name] for name in names], "lat": lat, "lon": lon}
    return Candidate(("a14",), fields | {"killed": killed, **more})


@pytest.fixture
def news(empty, write):
    """Articles from 14 to 18 March, and the gold `acled`."""
    empty.articles.add(Article(f"a{day}", f"News {day}", "", f"2024-03-{day}", "Wire") for day in range(14, 19))
    empty.golds.import_file(write("acled.csv", ACLED), "acled")
    return empty


@pytest.fixture
def score(news):
    def evaluate(*events, gold="acled", **tolerances):
        name = f"run {len(news.runs.all())}"
        news.runs.add(name, EVENTS, events)
        return news.evaluate(name, gold, tolerances=Tolerances(**tolerances), resamples=0)

    return evaluate


def matched(result):
    return sorted(row["Their id"] for row in result.table("matches").records())


def test_acled_keeps_its_ids_sub_types_notes_and_precision(news):
    first = news.golds.candidates("acled")[0]
    assert first.fields == {
        "type": "Explosions/Remote violence",
        "date": "2024-03-14",
        "lat": 11.8464,
        "lon": 13.1603,
        "killed": 12,
        "place": [["Maiduguri"], ["Borno"], ["Nigeria"]],
    }
    assert first.details == {
        "reference_id": "NIG1",
        "sub_event_type": "Suicide bomb",
        "notes": "A bomb, at a market.",
        "time_precision": "1",
        "geo_precision": "1",
        "country": "Nigeria",
        "actor1": "A militia",
    }
    assert "Not used: iso, region." in str(news.golds.get("acled"))


@pytest.mark.parametrize("form", ["upper case", "api", "hxl", "zip", "twice", "total", "floats"])
def test_acled_in_its_other_forms(news, write, tmp_path, form):
    header, _, rows = ACLED.partition("\n")
    path = {
        "upper case": lambda: write("a.csv", f"{header.upper()}\n{rows}"),
        "api": lambda: write("a.json", json.dumps({"status": 200, "data": list(csv.DictReader(ACLED.splitlines()))})),
        "hxl": lambda: write("a.csv", f"{header}\n#event+code,#date+occurred{',' * 16}\n{rows}"),
        "twice": lambda: write("a.csv", ACLED + ACLED),
        "total": lambda: write("a.csv", f"{ACLED}Total{',' * 17}16\n"),
        "floats": lambda: write("a.csv", ACLED.replace(",1,", ",1.0,")),
        "zip": lambda: tmp_path / "a.zip",
    }[form]()
    if form == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("events.csv", ACLED)
    news.golds.import_file(path, "other")
    assert news.golds.candidates("other") == news.golds.candidates("acled")


def test_two_downloads_are_compared_by_their_ids(news, write):
    news.golds.import_file(write("later.csv", ACLED.replace('market.",12', 'market.",14')), "acled")
    assert "1 changed, 0 added, 0 removed, 4 unchanged" in news.golds.compare("acled@1", "acled@2").summary


def test_ucdp_keeps_its_ranges_and_makes_no_articles_of_its_headlines(news, write):
    news.golds.import_file(write("ged.csv", UCDP), "ucdp")
    second = news.golds.candidates("ucdp")[1]
    assert [second.fields[name] for name in ("type", "date", "killed")] == ["State-based conflict", "2024-03-15", 7]
    assert [second.details[name] for name in ("date_end", "where_prec", "high")] == ["2024-03-18", "4", "7"]
    assert news.articles.count() == 5


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("2024-03-14 00:00:00.000", "00:00.0", "a spreadsheet has dropped the day"),
        ("2024-03-18", "2024-03-11", "before it begins"),
        ("-0.6,28.7", "-96,28.7", "lat must be degrees"),
    ],
)
def test_bad_rows_are_named(empty, write, old, new, said):
    with pytest.raises(RowsRefused, match=said):
        empty.golds.import_file(write("ged.csv", UCDP.replace(old, new)), "ucdp")


def test_dates_that_can_be_read_in_two_ways_are_not_guessed(empty, write):
    with pytest.raises(AmbiguousDates):
        empty.golds.import_file(write("g.csv", "event_date,location\n04/03/2024,Kano\n"), "g")


def test_what_each_side_lacks_and_what_is_left_out(score, tmp_path):
    result = score(
        event("bombing", "2024-03-15", "Maiduguri", 10),
        event("kidnapping", "2024-03-15", "Zaria"),
        event("shooting", "2024-03-16", "Enugu", 2),
        event("earthquake", "2024-03-16", "Enugu", 2),
        event("shooting", "2024-03-16", "Paris", 1),
        event("shooting", "2024-04-20", "Enugu", 1),
        event("shooting", "2024-03-16", ""),
    )
    assert matched(result) == ["NIG1", "NIG2"]
    assert [result["detection"][part].value for part in ("precision", "recall")] == [2 / 3, 2 / 3]
    assert result["events"]["ours_left_out"] == {
        "a type that the reference does not record": 1,
        "a date outside the reference's days": 1,
        "no place": 1,
        "a place outside the reference's countries": 1,
    }
    assert result["events"]["theirs_left_out"] == {
        "a date outside the days of the news": 1,
        "a type that our form does not record": 1,
    }
    assert [(row["Place"], row["Headline"]) for row in result.table("only_ours").records()] == [
        ("Enugu, Nigeria", "News 14")
    ]
    # The kidnapping's toll is unknown to us, which is neither their 0 nor a difference from it.
    assert [(row["Ours"], row["Theirs"]) for row in result.table("tolls").records()] == [(10, 12)]
    assert (result["killed_exact"].n, result["killed_error"].value) == (1, 2)
    pickle.loads(pickle.dumps(result.table("only_theirs")))  # As the window gets it.
    result.save(tmp_path / "lacking.csv", "only_theirs")
    assert 'NIG4,2024-03-17,"Sokoto, Sokoto North, Nigeria",Battles > Armed clash,3' in (
        tmp_path / "lacking.csv"
    ).read_text("utf-8-sig")


@pytest.mark.parametrize(
    ("ours", "tolerances", "is_matched"),
    [
        (event("bombing", "2024-03-16", "Maiduguri"), {}, False),
        (event("bombing", "2024-03-16", "Maiduguri"), {"days": 2}, True),
        (event("bombing", "2024-03-14", "Maiduguri", lat=12.4), {}, False),
        (event("bombing", "2024-03-14", "Maiduguri", lat=12.4), {"km": 70}, True),
        (event("explosion", "2024-03-14", "Maiduguri"), {}, True),
        (event("explosion", "2024-03-14", "Maiduguri"), {"types": "same"}, False),
        (event("kidnapping", "2024-03-14", "Maiduguri"), {}, False),
        (event("kidnapping", "2024-03-14", "Maiduguri"), {"types": "any"}, True),
        (event("flood", "2024-03-14", "Maiduguri"), {"type_map": {"Suicide bomb": "flood"}}, True),
        (event("bombing", "2024-03-14", "Borno"), {"km": 5}, True),
        (event("bombing", "2024-03", "Maiduguri", 12), {}, True),
        (event("bombing", "2024-03-14", "Nigeria", 11), {}, True),
        (event("bombing", "2024-03-14", "Nigeria", 1), {}, False),
        (event("bombing", "2024-03-14", "Maiduguri", lat=None, lon=None), {}, True),
    ],
)
def test_tolerances_and_rough_places(score, ours, tolerances, is_matched):
    assert ("NIG1" in matched(score(ours, **tolerances))) == is_matched


def test_a_second_event_for_one_row_is_a_false_alarm_and_the_toll_chooses(score):
    result = score(event("bombing", "2024-03-14", "Maiduguri", 1), event("bombing", "2024-03-14", "Maiduguri", 12))
    assert [row["Killed"] for row in result.table("only_ours").records()] == [1]


def test_a_countrys_middle_is_not_a_town(news, score, write):
    rows = "id,date,type,lat,lon,killed\nmiddle,2024-03-15,shooting,9.08,8.68,\nfar,2024-03-15,shooting,13.06,5.24,{}\n"
    for toll, wanted in (("", []), ("4", ["far"])):
        news.golds.import_file(write("g.csv", rows.format(toll)), "g")
        result = score(event("shooting", "2024-03-15", "Nigeria", 4), gold="g")
        assert (matched(result), result["events"]["only_ours"]) == (wanted, 0)


def test_acleds_precision_widens_its_dates_and_places(news, score, write):
    for old, new, ours in (
        ("14 March 2024,2024,1", "14 March 2024,2024,2", event("bombing", "2024-03-17", "Maiduguri")),
        ("13.1603,1", "13.1603,3", event("bombing", "2024-03-14", "Maiduguri", lat=10.61, lon=12.19)),
    ):
        news.golds.import_file(write("rough.csv", ACLED.replace(old, new)), "rough")
        assert (matched(score(ours)), matched(score(ours, gold="rough"))) == ([], ["NIG1"])


def test_a_row_dated_to_its_month_does_not_widen_the_reference(news, score, write):
    news.golds.import_file(write("rough.csv", ACLED.replace("14 March 2024,2024,1", "15 March 2024,2024,3")), "rough")
    result = score(event("shooting", "2024-03-18", "Enugu"), gold="rough")
    assert result["events"]["ours_left_out"] == {"a date outside the reference's days": 1}


def test_ucdp_speaks_only_for_events_with_deaths(news, score, write):
    news.golds.import_file(write("ged.csv", UCDP), "ucdp")
    ours = [
        event("shelling", "2024-03-18", "Goma", 7),
        *(event("shooting", "2024-03-16", "Enugu", n) for n in (None, 2)),
    ]
    result = score(*ours, gold="ucdp")
    assert (matched(result), result["events"]["only_ours"]) == (["72"], 1)
    assert result["events"]["ours_left_out"] == {"no known deaths, which UCDP requires": 1}


def test_any_table_with_a_date_and_a_place(news, score, write):
    rows = "Year,Month,Day,Town,Country,Title,Incident type,Deaths\n2024,3,15,Zaria,Nigeria,Ours,Raid,NA\n"
    news.golds.import_file(write("own.csv", rows + "2024,3,0,Sokoto,Nigeria,Too,Aerial bombardment,2\n"), "own")
    assert [one.fields["date"] for one in news.golds.candidates("own")] == ["2024-03-15", "2024-03"]
    result = score(event("kidnapping", "2024-03-15", "Zaria"), event("air strike", "2024-03-16", "Sokoto"), gold="own")
    assert result["detection"]["f1"].value == 1
    assert any("unknown to us, and agree with any: Raid" in note for note in result.notes)


def test_places_that_the_gazetteer_lacks_match_by_name(news, score, write):
    news.golds.import_file(write("g.csv", "id,date,place\n1,2024-03-15,Qwertyburg\n2,2024-03-15,Zxcville\n"), "g")
    ours = Candidate(("a14",), {"type": "riot", "date": "2024-03-15", "place": [["qwertyburg"]]})
    assert matched(score(ours, gold="g")) == ["1"]


def test_one_stray_article_does_not_widen_the_news(news, score):
    news.articles.add(Article(f"b{n}", f"More {n}", "", f"2024-03-{14 + n % 5}") for n in range(200))
    news.articles.add([Article("stray", "Old", "", "2024-03-01")])
    assert score()["events"]["theirs_left_out"]["a date outside the days of the news"] == 1


@pytest.mark.parametrize("kind", [None, "protests"])
def test_a_scheme_of_protests_against_acled(news, write, kind):
    news.schemes.add(FOLDER / "schemes" / "protests.toml")
    news.golds.import_file(write("acled.csv", ACLED), "g", kind=kind)
    rows = 'article_ids,action,date,place\na14,Strike,2024-03-15,Lagos\na15,Other,2024-03-14,"Maiduguri, Nigeria"\n'
    news.runs.import_file(write("run.csv", rows), "run", kind="protests")
    result = news.evaluate("run", "g", resamples=0)
    assert (matched(result), result["events"]["only_ours"], result["events"]["only_theirs"]) == (["NIG3"], 1, 0)


def test_runs_are_compared_on_the_same_days(news):
    news.runs.add(
        "good", EVENTS, [event("bombing", "2024-03-14", "Maiduguri"), event("attack", "2024-03-17", "Sokoto")]
    )
    news.runs.add("poor", EVENTS, [event("bombing", "2024-03-16", "Maiduguri")])
    recalls = (
        [run["detection"]["recall"].value for run in news.compare(["good", "poor"], "acled", **more)["runs"].values()]
        for more in ({}, {"tolerances": Tolerances(days=2)})
    )
    assert list(recalls) == [[2 / 3, 0], [2 / 3, 1 / 3]]


def test_a_report_has_only_the_start_of_a_long_list(news, score, write, tmp_path):
    news.golds.import_file(write("g.csv", "date,place\n" + "2024-03-15,Kano\n" * 600), "g")
    score(gold="g")
    news.report(tmp_path / "report.html", golds=["g"])
    assert "The first 500 of 600 rows." in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_mistakes_get_a_sentence(news, score, write):
    with pytest.raises(StoryjudgeError, match="The reference has no type 'Battle'"):
        score(type_map={"Battle": "riot"})
    with pytest.raises(StoryjudgeError, match="No type of ours is called 'fight'"):
        score(type_map={"Battles": "fight"})
    with pytest.raises(StoryjudgeError, match="from 0 to"):
        score(km=float("nan"))
    news.golds.import_file(write("old.csv", ACLED.replace("2024", "2019")), "old")
    with pytest.raises(StoryjudgeError, match=r"nothing in common to score\. The reference covers 2019-03-01"):
        score(event("bombing", "2024-03-14", "Maiduguri"), gold="old")
    news.golds.add("cited", EVENTS, [event("riot", "2024-03-14", "Paris")])
    with pytest.raises(StoryjudgeError, match="Tolerances are for events that cite no articles"):
        score(gold="cited")


@pytest.mark.parametrize(("layout", "file"), [("acled", "out.csv"), ("ucdp", "out.xlsx")])
def test_an_export_reads_back_to_the_same_events(news, tmp_path, layout, file):
    events = [
        event("air strike", "2024-03-14", "Maiduguri", 0, injured=4, perpetrators=[["=Army", "Air force"]]),
        event("shooting", "2024-03", "Nigeria"),
        event("earthquake", "2024", "Borno", 3),
        event(None, None, ""),
        event("riot", "2024-03-14T10:30", "Paris", lat=None, lon=None),
    ]
    events = [Candidate(one.article_ids, EVENTS.filled_in(one.fields)) for one in events]
    news.runs.add("run", EVENTS, events)
    news.runs.export("run", tmp_path / file, layout)
    news.runs.import_file(tmp_path / file, "back")
    assert [(one.article_ids, one.fields) for one in news.runs.candidates("back")] == [
        (one.article_ids, one.fields) for one in events
    ]
    news.golds.import_file(tmp_path / file, "back")
    assert news.evaluate("run", "back", resamples=0)["detection"]["f1"].value == 1


def test_an_export_invents_nothing(news, tmp_path):
    news.runs.add("run", EVENTS, [event("air strike", "2024-03-14", "Borno", 2), event("shooting", "2024", "Nigeria")])
    rows = {}
    for layout in ("acled", "ucdp"):
        news.runs.export("run", tmp_path / "out.csv", layout)
        rows[layout] = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    names = ("event_date", "time_precision", "sub_event_type", "admin1", "geo_precision", "actor1", "fatalities")
    assert [[row[name] for name in names] for row in rows["acled"]] == [
        ["2024-03-14", "1", "Air/drone strike", "Borno State", "3", "", "2"],
        [""] * 7,
    ]
    names = ("date_start", "date_end", "date_prec", "where_prec", "type_of_violence", "best", "high")
    assert [rows["ucdp"][1][name] for name in names] == ["2024-01-01", "2024-12-31", "5", "6", "", "", ""]


@pytest.mark.parametrize(
    ("scheme", "columns", "cells"),
    [("protests", "action,issue,size", "Strike,Environment,200-300"), ("crises", "type,killed", "Bombing,12+")],
)
def test_a_schemes_export_reads_back_as_that_scheme(news, write, tmp_path, scheme, columns, cells):
    news.schemes.add(FOLDER / "schemes" / f"{scheme}.toml")
    rows = f'article_ids,date,place,{columns}\na14,2024-03-15,"Ikeja (6.6, 3.34, town)",{cells}\n'
    news.runs.import_file(write("run.csv", rows), "run", kind=scheme)
    news.runs.export("run", tmp_path / "out.csv", "acled")
    news.runs.import_file(tmp_path / "out.csv", "back")
    assert news.runs.candidate_ids("back") == news.runs.candidate_ids("run")
    assert news.golds.import_file(SAMPLES / "acled.csv", "again").kind == EVENTS


@pytest.mark.parametrize(("layout", "file"), [(None, "out.csv"), (None, "out.jsonl"), ("ucdp", "out.csv")])
def test_reference_data_can_be_passed_on(news, score, tmp_path, layout, file):
    news.golds.import_file(SAMPLES / "ucdp.csv", "ucdp")
    news.golds.export("ucdp", tmp_path / file, layout)
    news.golds.import_file(tmp_path / file, "back")
    assert matched(score(event("shelling", "2024-03-18", "Goma", 7), gold="back")) == ["72"]


def test_tuning_scores_on_the_days_of_the_news(empty, write):
    towns = ["Kano", "Kaduna", "Enugu", "Sokoto", "Ibadan", "Maiduguri", "Jos", "Lagos", "Calabar", "Ilorin"]
    empty.articles.add(
        Article(town, f"Gunmen kill {day} people in {town}, Nigeria", "", f"2024-03-{day}", lang="en")
        for day, town in enumerate(towns, 11)
    )
    rows = [f"2024-03-{day},shooting,{town},Nigeria" for day, town in (*enumerate(towns, 11), (30, "Kano"))]
    empty.golds.import_file(write("g.csv", "\n".join(["date,type,place,country", *rows])), "g")
    result = empty.tune("events", "g", {"min_confidence": [0]}, {"stories": "none", "min_confidence": 1})
    assert result["held_out"].value == 1


def test_the_register_is_compared_and_exported(news, tmp_path):
    register = news.register
    events = event("bombing", "2024-03-14", "Maiduguri"), event("shooting", "2024-03-16", "Enugu")
    right, wrong = (register.add(one.fields, by="Ada").details["id"] for one in events)
    assert register.compare("acled")["events"]["only_ours"] == 1
    register.reject(wrong, by="Ada")
    result = register.compare("acled")
    assert [(row["Our id"], row["Their id"]) for row in result.table("matches").records()] == [(right, "NIG1")]
    assert (result["events"]["only_ours"], result["events"]["only_theirs"]) == (0, 2)
    assert register.export(tmp_path / "out.csv", "acled") == 1
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[1].startswith(f"{right},2024-03-14,2024,1,")


POINTS = st.lists(
    st.tuples(st.floats(69.5, 70.5), st.sampled_from([179.2, 179.9, -179.9, -178.5]), st.integers(1, 4)), max_size=4
)


@given(POINTS, POINTS)
def test_pairs_are_one_to_one_within_the_tolerances_and_none_is_overlooked(ours, theirs):
    def table(points):
        records = ({"lat": lat, "lon": lon, "date": f"2024-03-0{day}"} for lat, lon, day in points)
        return EventTable(EVENTS, [Candidate((), record) for record in records], Locator())

    def fits(one, other):
        apart = kilometres(*({"lat": lat, "lon": lon} for lat, lon, _ in (ours[one], theirs[other])))
        return apart <= 50.1 and abs(ours[one][2] - theirs[other][2]) <= 1

    pairs = pair_events(table(ours), table(theirs), np.ones((1, 1)), Tolerances())
    assert all(map(fits, pairs.ours, pairs.theirs))
    assert len(set(pairs.ours)) == len(set(pairs.theirs)) == len(pairs.ours)
    free = set(range(len(ours))) - set(pairs.ours), set(range(len(theirs))) - set(pairs.theirs)
    assert not any(fits(one, other) for one in free[0] for other in free[1])
