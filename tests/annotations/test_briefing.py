import re
from dataclasses import replace
from itertools import combinations
from math import dist

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from storyjudge import Article, Candidate, Selection, StoryjudgeError
from storyjudge.kinds import CLUSTERING, EVENTS, KEYPHRASES
from storyjudge.kinds.scheme import scheme_kind
from storyjudge.reports.briefing.page import write_briefing
from storyjudge.reports.briefing.period import Period, choose_period
from storyjudge.reports.briefing.static_map import RADIUS, Marker, static_maps
from storyjudge_cli.main import main
from storyjudge_resources import FOLDER

LEEDS = {"place": [["Leeds"], ["England"], ["United Kingdom"]], "lat": 53.7965, "lon": -1.5478}
MARCH = {f"2026-03-{day:02}": 30 for day in range(1, 21)}


def article(id_, title, day, source="Wire", url=None, lang="en"):
    return Article(id_, title, "", day and f"2026-03-{day:02}", source, url or f"https://news.example/{id_}", lang)


def event(id_, articles, day, score=0.9, details=None, **fields):
    known = {"type": "fire", "date": day and f"2026-03-{day:02}", **LEEDS, **fields}
    return Candidate(tuple(articles), known, score, {"id": id_, "status": "proposed", **(details or {})})


def accepted(by, **details):
    return {"status": "accepted", "checked_by": by, **details}


def words(element):
    return " ".join(element.text_content().split())


def listed(page):
    """The main events, by their ids."""
    return {re.search(r"E\d+", words(one))[0]: one for one in page.xpath("//article")}


@pytest.fixture
def news(empty):
    empty.articles.add(
        [
            article("a", "Mill fire kills 2", 14, "Early Post"),
            article("b", "Mill fire kills 3", 15),
            article("c", "Mill fire kills 5", 16),
            article("d", "Flood sweeps valley", 2),
            article("e", "Valley counts cost of flood", 18),
            article("f", "Ferry sinks off island", 3),
            article("g", "Dragon eats town hall", 20),
            article("h", "Dragon eats the town hall", 20, "Early Post"),
        ]
    )
    empty.runs.add("grouped", CLUSTERING, [Candidate(("a",))], {})
    return empty


@pytest.fixture
def brief(tmp_path):
    def write(project, events, kind=EVENTS, **period):
        written = write_briefing(tmp_path / "b.html", project._store, kind, events, **period)
        return written, html.fromstring(written.path.read_text(encoding="utf-8"))

    return write


@pytest.mark.parametrize(
    ("days", "last"),
    [
        (MARCH, "2026-03-20"),
        (MARCH | {"1953-01-01": 1, "2026-04-02": 1, "2099-01-01": 40}, "2026-03-20"),
        (MARCH | {"2026-03-23": 1}, "2026-03-23"),  # The first article after a weekend.
        (MARCH | {"2026-09-01": 12}, "2026-09-01"),  # The feeds were taken up again.
        ({"2026-01-01": 1, "2026-01-15": 1, "2026-02-01": 1}, "2026-02-01"),
        ({"2019-05-05": 3, "2026-01-01": 1}, "2019-05-05"),
        ({"1953-01-01": 1, "2099-01-01": 40}, "2099-01-01"),
    ],
)
def test_the_usual_period_ends_with_the_news(days, last):
    period = choose_period(days)
    assert (period.until, len(period)) == (last, 7)


def test_one_day_gives_the_other():
    assert choose_period(MARCH, since="2026-03-02") == Period("2026-03-02", "2026-03-20")
    assert choose_period(MARCH, until="2026-03-09") == Period("2026-03-03", "2026-03-09")
    assert choose_period(MARCH, until="0001-01-02") == Period("0001-01-01", "0001-01-02")
    with pytest.raises(StoryjudgeError, match="before it begins"):
        choose_period(MARCH, "2026-03-09", "2026-03-02")
    with pytest.raises(StoryjudgeError, match="not a day"):
        choose_period(MARCH, "9/3/2026")


def test_it_has_the_events_of_the_period_and_says_who_checked_them(news, brief):
    events = [
        event("E1", "abc", 14, details=accepted("Ana")),
        event("E2", "de", 2, type="flood"),
        event("E3", "f", 3, type="shipwreck"),
        event("E4", "gh", 20, details={"status": "rejected", "checked_by": "Ben"}),
        event("E5", "", 17, None, accepted("Ben"), place=[], lat=None, lon=None),
        event("E6", "", None, None, accepted("Ben")),
    ]
    written, page = brief(news, events)
    assert (written.since, written.until, written.events, written.checked) == ("2026-03-14", "2026-03-20", 3, 2)
    told = {id_: words(one) for id_, one in listed(page).items()}
    assert told.keys() == {"E1", "E2", "E5"}
    assert "Checked by Ana" in told["E1"] and "Began earlier" not in told["E1"]
    assert "Not checked" in told["E2"] and "Began earlier, still reported" in told["E2"]
    assert "not on the map" in told["E5"] and "No article is cited" in told["E5"]
    assert "checked 2 of the 3 events (Ana: 1, Ben: 1). Nobody has checked the other." in words(page)
    assert "for want of a date: 1 event" in words(page)
    assert "Dragon" not in html.tostring(page, encoding="unicode")
    marked = {link.get("href")[1:]: words(link) for link in page.xpath("//figure//a")}
    assert marked == {listed(page)[id_].get("id"): told[id_].split()[0] for id_ in ("E1", "E2")}


def test_a_toll_has_its_sources_and_its_doubt(news, brief):
    reported = {"killed": [{"value": value, "article_id": id_} for id_, value in zip("abc", (2, 3, 5), strict=True)]}
    details = {"reported": reported, "confidence": {"killed": 0.4, "injured": 0.99}}
    (told,) = listed(brief(news, [event("E1", "abc", 14, details=details, killed=5, injured=0)])[1]).values()
    assert "5? killed, 0 injured" in words(told)
    assert "Mill fire kills 5" in words(told)
    assert "Killed: 5 from Wire (16 Mar); 2 from Early Post (14 Mar)." in words(told)  # The Wire has left 3 behind.
    assert told.xpath("//p[contains(., 'Killed:')]/a/@href") == ["https://news.example/c", "https://news.example/a"]

    details = accepted("Ana", reported=reported, set_by={"killed": "Ana"})
    (told,) = listed(brief(news, [event("E1", "abc", 14, details=details, killed=6)])[1]).values()
    assert "6 killed" in words(told) and "6 confirmed by Ana; 5 from Wire" in words(told)


def test_a_perpetrator_is_named_only_on_a_persons_word(news, brief):
    blamed = event("E1", "abc", 14, details=accepted("Ana"), perpetrators=[["Joe Bloggs", "Bloggs"]])
    page = brief(news, [blamed])[1]
    assert "Bloggs" not in words(page) and "Perpetrators: not confirmed" in words(page)
    page = brief(news, [replace(blamed, details={**blamed.details, "set_by": {"perpetrators": "Ben"}})])[1]
    assert "Confirmed by Ben – Perpetrators: Joe Bloggs." in words(page)


def test_children_stand_under_their_parent(news, brief):
    events = [
        event("E1", "abc", 14, details={"parent": "E2"}),
        event("E2", "f", 3),
        event("E3", "e", 18, details={"parent": "E1"}),
        event("E4", "g", 20, details={"parent": "E5"}),
        event("E5", "h", 20, details={"status": "rejected"}),
        event("E6", "", 19, details={"parent": "E7"}),
        event("E7", "", 19, details={"parent": "E6"}),
    ]
    written, page = brief(news, events)
    numbers = {id_: one.get("id").removeprefix("event-") for id_, one in listed(page).items()}
    assert numbers == {"E2": "1", "E1": "1a", "E3": "1b", "E4": "2", "E6": "3", "E7": "4"}
    assert "Listed for the events under it" in words(listed(page)["E2"])
    assert written.events == 5


def test_a_checked_event_is_never_cut_from_a_long_list(news, brief):
    many = [event(f"E{n}", "abc", 14, killed=50) for n in range(1, 61)]
    page = brief(news, [*many, event("E99", "", 15, None, accepted("Ana"))])[1]
    assert len(listed(page)) == 20
    assert "E99" in words(page) and "Not listed: 10 smaller events" in words(page)


def test_users_text_stays_text_and_nothing_is_loaded(empty, brief):
    bad = "<script>alert(1)</script> {{ 7 * 7 }} \"'><img src=x>"
    addresses = ["javascript:alert(1)", "file:///notes", "//news.example/", 'HTTPS://news.example/"><b>']
    empty.articles.add(article(str(n), f"{bad} {n}", 9, f"{bad} {n}", url, bad) for n, url in enumerate(addresses))
    details = accepted(bad, set_by={"victims": bad, "killed": bad})
    page = brief(empty, [event("E1", "0123", 9, details=details, type=bad, place=[[bad]], victims=[[bad]], killed=1)])[
        1
    ]
    assert not page.xpath("//script | //img | //link | //*[@src]")
    assert {link for link in page.xpath("//@href") if not link.startswith("#")} == {addresses[-1]}
    assert f"Victims: {bad}" in words(page)
    assert "url(" not in page.findtext(".//style")


def test_a_headline_runs_the_way_of_most_of_its_letters(empty, brief):
    empty.articles.add([article("a", "BBC: مقتل ثمانية أشخاص في غرق قارب", 9, lang="ar"), article("b", "Fire", 9)])
    page = brief(empty, [event("E1", "a", 9), event("E2", "b", 9)])[1]
    directions = {id_: one.xpath(".//*[@class='headline']/@dir") for id_, one in listed(page).items()}
    assert directions == {"E1": ["rtl"], "E2": ["ltr"]}


def test_a_scheme_has_its_own_fields(news, brief):
    kind = scheme_kind(news.schemes.add(FOLDER / "schemes" / "protests.toml"))
    fields = {"action": "Strike", "date": "2026-03", "size": "200-300", "violent": False, "organisers": [["A union"]]}
    fields["place"] = {"name": "France", "lat": 46.0, "lon": 2.0, "precision": "country"}
    old = Candidate(("f",), fields, None, {"id": "E2"})
    page = brief(news, [Candidate(("a",), fields, None, {"id": "E1"}), old], kind)[1]
    (told,) = listed(page).values()
    assert "Strike · France Mar 2026 · Size: 200-300" in words(told)
    assert "Not confirmed – Violent: No." in words(told) and "union" not in words(page)
    assert page.xpath("//figure//a//rect") and not page.xpath("//figure//a//circle")


def test_an_empty_period_says_where_the_news_is(news, brief):
    written, page = brief(news, [event("E1", "abc", 14)], since="2025-01-01", until="2025-01-07")
    for text in (str(written), words(page)):
        assert "nothing to tell of 1 January to 7 January 2025" in text and "latest news is of 20 March 2026" in text


def test_undated_news_is_covered_whole(empty, brief):
    empty.articles.add([article("a", "Mill fire kills two", None), article("b", "Two killed in mill fire", None)])
    empty.articles.add([article("c", "Markets close higher", 9)])
    written, page = brief(empty, [event("E1", "ab", None)])
    assert (written.since, written.events, list(listed(page))) == ("", 1, ["E1"])
    assert "covers them all" in words(page) and "nothing can be seen to rise" in words(page)


def test_stories_come_from_a_run_that_covers_the_period_and_nothing_is_saved(demo, brief):
    assert "the run “stories”" in words(brief(demo, [])[1])
    demo.detect("stories", "partial", selection=Selection(source="Meridian Wire"))
    assert "the run “stories”" in words(brief(demo, [])[1])
    last = max(demo.articles.days())
    title = "Zeppelin crashes into opera house roof during gala"
    demo.articles.add(Article(f"z{n}", f"{title} {'!' * n}", "", last, f"Paper {n}", None, "en") for n in range(9))
    before = demo.path.read_bytes()
    page = brief(demo, [])[1]
    assert "the run “" not in words(page) and demo.path.read_bytes() == before
    assert any("Zeppelin" in words(row) for row in page.xpath("//tr[@class='story']"))


def test_what_bursts_at_the_end_is_rising(empty, brief):
    usual = [
        article(f"{n}", f"Council report {n} on topic{n} and matter{n}", 1 + n % 9, f"P{n % 5}") for n in range(90)
    ]
    endings = ["today", "at dawn", "again", "say police", "overnight"]
    title = "Volcano erupts on remote island forcing villagers out"
    empty.articles.add([*usual, *(article(f"v{n}", f"{title} {end}", 9, f"P{n}") for n, end in enumerate(endings))])
    rising = [words(row) for row in brief(empty, [])[1].xpath("//tr[contains(., 'Rising')]")]
    assert len(rising) == 1 and "Volcano" in rising[0]


@given(
    st.lists(
        st.tuples(st.sampled_from([-89, -17, 0, 36.8, 90]), st.sampled_from([-180, -172, 10.1, 10.2, 178])),
        min_size=1,
        max_size=30,
    )
)
def test_every_number_is_on_a_map_and_clear_of_the_others(points):
    markers = [Marker(lat, lon, str(n), True, False) for n, (lat, lon) in enumerate(points)]
    maps = static_maps(markers)
    assert sorted(pin.marker for one in maps for pin in one.pins) == sorted(markers)
    for one in maps:
        assert all(0 <= pin.badge[0] <= one.width and 0 <= pin.badge[1] <= one.height for pin in one.pins)
        assert all(dist(a.badge, b.badge) > 2 * RADIUS for a, b in combinations(one.pins, 2))


def test_a_map_fits_its_events():
    (pacific,) = static_maps([Marker(-18, 178, "1", True, False), Marker(-14, -172, "2", True, False)])
    assert pacific.pins[0].point[0] < pacific.pins[1].point[0] and pacific.land
    local = [Marker(36 + n / 9, 10 - n / 9, str(n), True, False) for n in range(8)]
    world, close = static_maps([*local, Marker(34, -118, "9", True, False)])
    assert (len(world.pins), len(close.pins)) == (1, 8)
    assert "Tunisia" in [name.text for name in close.names] or any(name.is_town for name in close.names)


def test_the_report_shows_what_each_run_found(news, tmp_path):
    odd = {"status": "accepted", "confidence": "high", "reported": {"killed": [3]}, "parent": ["x"]}
    news.runs.add("crises", EVENTS, [event("E1", "abc", 14, details=odd, killed=5)], {})
    news.runs.add("phrases", KEYPHRASES, [Candidate((id_,), {"keyphrases": ["old mill"]}) for id_ in "abc"], {})
    news.runs.add("nothing", EVENTS, [], {})
    news.report(tmp_path / "r.html")
    page = html.fromstring((tmp_path / "r.html").read_text(encoding="utf-8"))
    for expected in ("Mill fire kills 2", "Leeds, England", "5 killed", "old mill3", "0 events"):
        assert expected in words(page)
    assert page.xpath("//figure//a") and "Checked" not in words(page)


def test_the_register_is_briefed_as_people_have_left_it(empty, tmp_path):
    path = tmp_path / "b.html"
    with pytest.raises(StoryjudgeError, match="no register yet"):
        empty.register.brief(path)
    titles = ["Fire kills 12 people at a factory in Leeds", "Earthquake in Peru kills 30 people"]
    empty.articles.add(article(str(n), title, 9) for n, title in enumerate(titles))
    empty.register.update()
    ids = {one.fields["type"]: one.details["id"] for one in empty.register.events()}
    empty.register.accept(ids["fire"], by="Ana")
    empty.register.reject(ids["earthquake"], by="Ana")
    empty.articles.add([article("late", "Markets close higher", 10)])
    with pytest.raises(StoryjudgeError, match=r"must end in \.html"):
        empty.register.brief(empty.path)
    with pytest.raises(SystemExit) as ended:
        main(["register", "brief", str(empty.path), str(path), "--since", "2026-03-08"])
    assert not ended.value.code
    text = words(html.fromstring(path.read_text(encoding="utf-8")))
    assert "8 March to 10 March 2026" in text and "checked every event (Ana)" in text and "Peru" not in text
    assert "12 confirmed by Ana, from Wire" in text and "not yet read 1 of these articles" in text


def test_accepting_an_event_is_not_enough_to_name_its_perpetrator(news, tmp_path):
    news.runs.add("found", EVENTS, [event("E1", "abc", 14, perpetrators=[["Joe Bloggs"]])], {})
    (id_,) = news.register.take("found", accepted_by="Ana").new

    def is_named():
        return "Bloggs" in news.register.brief(tmp_path / "b.html").path.read_text(encoding="utf-8")

    assert not is_named()
    news.register.set(id_, {"perpetrators": "Joe Bloggs"}, by="Ana")
    assert is_named()
