"""Keeping the register, in the window and on the command line."""

import json

import pytest

from storyjudge import Candidate, Project
from storyjudge.kinds.events import EVENTS
from storyjudge_app import preferences
from storyjudge_cli.main import main

LEEDS = {"date": "2026-03-01", "place": [["Leeds"], ["United Kingdom"]], "lat": 53.8, "lon": -1.55}


def take(project, name, *events):
    found = [Candidate(tuple(ids), {"type": type_, "killed": killed, **LEEDS}, 0.9) for ids, type_, killed in events]
    project.runs.add(name, EVENTS, found)
    project.register.take(name)


def statuses(project):
    return {"".join(sorted(one.article_ids)): one.details["status"] for one in project.register.events(rejected=True)}


@pytest.fixture
def kept(project):
    take(project, "first", ("abci", "flood", 3), ("fgh", "riot", None), ("de", "fire", 1))
    return project


class Editor:
    def __init__(self, user, path):
        self.user = user
        user.open(path)
        if user.window.rail.isVisible():
            user.press("Ctrl+8")
        self.desk = user.screen.desk

    def press(self, *keys):
        for key in keys:
            self.user.qtbot.waitUntil(lambda: self.desk.ready)
            self.user.press(key)


@pytest.fixture
def ana(user, kept):
    preferences.put("judge", "Ana")
    return Editor(user, kept.path)


def test_one_key_accepts_rejects_and_undoes(ana, kept, user):
    ana.press("Y", "C")
    user.type("Not a riot")
    ana.press("Return", "N", "N", "U")
    assert statuses(kept) == {"abci": "accepted", "fgh": "rejected", "de": "proposed"}
    assert ana.desk.inbox.current.article_ids == ("d", "e")
    assert [line["Why"] for line in kept.register.history().records()] == ["", "Not a riot", "", ""]


def test_nothing_is_saved_without_a_name(user, kept):
    editor = Editor(user, kept.path)
    editor.press("Y")
    assert "give your name" in user.message
    user.type("Nyla")
    editor.press("Return", "Y")
    assert [line["Who"] for line in kept.register.history().records()] == ["Nyla"]


def test_a_moved_toll_and_a_duplicate_each_take_one_key(ana, kept, user):
    ana.press("Y")
    take(kept, "second", ("abcij", "flood", 7), ("kl", "fire", 1))
    user.press("Ctrl+1", "Ctrl+8")
    ana.desk.inbox.table.go(0)
    assert "Reports now give killed 7; Ana has 3." in ana.desk.inbox.question.text()
    ana.press("Y")
    assert ana.desk.inbox.other.isVisible()
    ana.press("M")
    assert statuses(kept) == {"abcij": "accepted", "fgh": "proposed", "dekl": "proposed"}
    assert max(one.fields["killed"] or 0 for one in kept.register.events()) == 7


def test_the_form_corrects_and_accepts(ana, kept, user):
    flood = ana.desk.inbox.entry.id
    ana.press("E")
    user.dialog.fields.inputs["killed"].enter()
    user.press("Ctrl+A")
    user.type("many")
    user.press("Ctrl+Return")
    assert "Killed" in user.dialog.problem.text()
    user.press("Ctrl+A")
    user.type("14")
    user.press("Ctrl+Return")
    event = kept.register.event(flood)
    assert (event.fields["killed"], event.fields["lat"], event.details["status"]) == (14, 53.8, "accepted")


def test_splitting_linking_entering_and_the_history(ana, kept, user):
    flood = ana.desk.inbox.entry.id
    ana.desk.inbox.detail.pane.list.setFocus()
    ana.press("End")
    ana.press("P", "L")
    user.type("fire")
    user.settle()
    user.press("Return")
    assert kept.register.event(kept.register.event(flood).details["parent"]).article_ids == ("d", "e")
    assert sorted(statuses(kept)) == ["abc", "de", "fgh", "i"]
    ana.press("H")
    user.click("Undo this step")
    assert "parent" not in kept.register.event(flood).details
    ana.press("A")
    user.type("landslide")
    user.press("Ctrl+Return")
    assert ana.desk.browser.current.fields["type"] == "landslide"
    assert statuses(kept)[""] == "accepted"


def test_a_letter_in_a_filter_rejects_nothing(ana, kept):
    ana.desk.tabs.setCurrentWidget(ana.desk.browser)
    ana.user.settle()
    ana.desk.browser.filters.type.setFocus()
    ana.press("N")
    assert set(statuses(kept).values()) == {"proposed"}


def test_a_packet_opens_on_the_register(user, kept, tmp_path):
    path = kept.register.write_packet(tmp_path, "Ben")
    Editor(user, path).press("Y")
    user.window.close_project()
    kept.tasks.merge(path)
    assert [one.details.get("checked_by") for one in kept.register.events()].count("Ben") == 1


def test_the_commands(kept, tmp_path, capsys):
    def run(command, *words):
        with pytest.raises(SystemExit) as ended:
            main(["register", command, str(kept.path), *map(str, words)])
        assert not ended.value.code, capsys.readouterr().err
        return capsys.readouterr().out

    flood, riot, fire = (line["Id"] for line in json.loads(run("inbox", "--json")))
    run("set", flood, "killed=14", "status=accepted", "--by", "Ana", "--why", "The coroner")
    run("merge", flood, fire, "--by", "Ana")
    run("reject", riot, "--by", "Ben")
    assert "killed=14  (Ana)" in run("show", fire)
    assert [line["ID"] for line in json.loads(run("list", "--json"))] == [flood]
    run("undo", "--by", "Ben")
    assert "The coroner" in run("history", flood)
    run("export", tmp_path / "out.jsonl")
    rows = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert {row["id"]: row["killed"] for row in rows} == {flood: 14, riot: None}
    run("freeze", "--name", "checked")
    with Project(kept.path) as project:
        assert project.golds.get("checked").size == 1


def test_a_poll_updates_the_register(empty, server, capsys):
    server.titles = ["Earthquake kills 12 people in Izmir, and many of the houses there have fallen"]
    empty.feeds.add(f"{server.url}/news")
    empty.feeds.poll()
    empty.register.update()
    server.titles += ["Bus crash kills 9 people near Cusco in Peru, and the driver has been arrested"]
    with pytest.raises(SystemExit):
        main(["feeds", "poll", str(empty.path)])
    assert "1 new event" in capsys.readouterr().err
    assert sorted(one.fields["killed"] for one in empty.register.events()) == [9, 12]
