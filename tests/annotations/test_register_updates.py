"""The register with its detectors."""

import pytest

from storyjudge import Article, Candidate, Scheme, StoryjudgeError
from storyjudge.kinds import KINDS
from storyjudge.register.teaching import Lessons

MONDAY = [
    "Earthquake kills 12 in Izmir, Turkey",
    "At least 12 dead after earthquake hits Izmir",
    "Gunman kills 3 in shooting at Denver supermarket",
    "Central bank leaves interest rates unchanged",
]
TUESDAY = [
    "Izmir earthquake death toll rises to 40",
    "Earthquake in Izmir has killed 40, officials say",
    "Bus crash kills 9 near Cusco, Peru",
]


def arrive(project, day, headlines):
    project.articles.add(
        Article(f"{day}-{at}", title, "", f"2026-03-{day:02}T0{at}:00Z", f"outlet {at}", None, "en")
        for at, title in enumerate(headlines)
    )


def of_type(project, name):
    return next(event for event in project.register.events(rejected=True) if event.fields["type"] == name)


def test_an_update_attaches_reports_and_reads_only_what_is_new(empty):
    arrive(empty, 2, MONDAY)
    assert len(empty.register.update().new) == 2
    quake = of_type(empty, "earthquake").details["id"]
    empty.register.accept(quake, by="Ana")
    arrive(empty, 3, TUESDAY)
    outcome = empty.register.update()
    assert (outcome.articles, len(outcome.new), outcome.extended) == (3, 1, [quake])
    event = empty.register.event(quake)
    assert (event.article_ids, event.fields["killed"]) == (("2-0", "2-1", "3-0", "3-1"), 12)
    assert empty.register.inbox()[0].says == "Reports now give killed 40; Ana has 12."
    assert [figure["value"] for figure in event.details["reported"]["killed"]] == [12, 12, 40, 40]
    assert empty.explorer(empty.register.kind).overview(event).title == TUESDAY[0]
    revision = empty.revision()
    assert str(empty.register.update()) == "The register is up to date."
    assert empty.revision() == revision


def test_a_split_is_read_again_and_never_joined_again(empty):
    arrive(empty, 2, MONDAY)
    arrive(empty, 3, TUESDAY)
    empty.register.update()
    quake = of_type(empty, "earthquake").details["id"]
    later = empty.register.split(quake, ["3-0", "3-1"], by="Ana")
    assert (empty.register.event(quake).fields["killed"], later.fields["killed"]) == (12, 40)
    arrive(empty, 4, ["Izmir earthquake kills 40 as rescuers search the rubble"])
    empty.register.update()
    assert len(empty.register.events()) == 4
    assert {entry.reason for entry in empty.register.inbox()} == {"new"}


def test_undoing_a_merge_gives_each_its_own_toll_back(empty):
    arrive(empty, 2, MONDAY)
    empty.register.update()
    before = empty.register.events()
    empty.register.merge(*(event.details["id"] for event in before), by="Ana")
    empty.register.undo(by="Ana")
    assert [(one.article_ids, one.fields) for one in empty.register.events()] == [
        (one.article_ids, one.fields) for one in before
    ]


def test_among_too_many_recent_events_the_likest_are_read(empty, monkeypatch):
    monkeypatch.setattr("storyjudge.register.recent._LEAST_BUDGET", 2)
    arrive(empty, 2, MONDAY)
    empty.register.update()
    arrive(empty, 3, TUESDAY[:1])
    assert empty.register.update().extended == [of_type(empty, "earthquake").details["id"]]


@pytest.mark.parametrize(("settings", "message"), [({"stories": "run"}, "tomorrow's news"), ({"x": 1}, "no setting")])
def test_a_bad_setting_is_not_kept(project, settings, message):
    with pytest.raises(StoryjudgeError, match=message):
        project.register.update(settings)
    assert not project.register.exists


def test_a_schemes_records_join_by_story(empty):
    fields = [{"name": "size", "type": "count"}, {"name": "place", "type": "place"}]
    empty.schemes.add(Scheme.from_data({"name": "protests", "unit": "event", "field": fields}))
    arrive(empty, 2, ["400 nurses protest over hospital pay in Leeds", *MONDAY])
    register = empty.register.of("protests")
    with pytest.raises(StoryjudgeError, match="No detector can find"):
        register.update()
    entries = ("trigger", "protest"), ("size", "{} nurses")
    lexicon = [Candidate((), {"scheme": "protests", "lang": "en", "category": c, "entry": e}) for c, e in entries]
    empty.golds.add("lexicon", KINDS["lexicon"], lexicon)
    (first,) = register.update().new
    arrive(empty, 3, ["900 nurses protest over hospital pay in Leeds", "Farmers protest against diesel tax in Lyon"])
    outcome = register.update()
    assert (outcome.extended, len(outcome.new)) == ([first], 1)
    assert register.event(first).fields["size"] == 900


def test_decisions_teach_what_is_wanted_and_what_it_is_called(project):
    def event(type_, article):
        return Candidate((article,), {"type": type_, "killed": ord(article)}, 0.7)

    crashes, killings = [event("road accident", one) for one in "abcde"], [event("killing", one) for one in "fghij"]
    project.runs.add("found", KINDS["events"], crashes + killings)
    project.register.take("found")
    for one in project.register.events():
        if one.fields["type"] == "killing":
            project.register.set(one.details["id"], {"type": "femicide"}, status="accepted", by="Ana")
        else:
            project.register.reject(one.details["id"], by="Ana")
    lessons = Lessons(KINDS["events"], project.register.state().events(), project.articles)
    crash, killing = lessons.applied([event("road accident", "k"), event("killing", "l")])
    assert crash.score < 0.5 < 0.7 < killing.score
    assert (crash.fields["type"], killing.fields["type"]) == ("road accident", "femicide")
    assert lessons.applied([crash, killing]) == [crash, killing]
