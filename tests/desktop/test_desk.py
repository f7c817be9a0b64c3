"""The judge's and the adjudicator's comforts."""

import csv

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from storyjudge import Article, Candidate, Selection, StoryjudgeError
from storyjudge.kinds import EVENTS
from storyjudge_app.agreement.sides import Sides
from storyjudge_app.keys import KEYS, same_keys

LEEDS = {"place": [["Leeds"]], "lat": 53.7965, "lon": -1.5478}


def answer_of(project, judge="Ana"):
    (rows,) = project.tasks.ballots("t").by_item.values()
    return rows[judge].answer


@pytest.fixture
def events(project):
    claim = {"type": "fire", "killed": 2, "victims": [["man"], ["police", "officers"]], **LEEDS}
    project.runs.add("events", EVENTS, [Candidate(("a", "b", "c"), claim)], {})


def test_an_answer_is_found_and_corrected_and_the_judge_is_back_where_they_were(user, at_desk):
    desk = at_desk(runs=["run"])
    first = desk.session.item
    user.press("C")
    user.type("doubtful")
    user.press("Return", "Y", "S", "H")
    assert user.column(user.dialog.table, 2) == ["Skipped", "Yes"]
    user.press("Esc", "Y", "Y", "S")  # From the end, back to the skipped one.
    home = desk.session.item
    user.press("H")
    user.type("doubt")
    user.press("Return")
    assert (desk.session.item, desk.count.text()) == (first, "Item 1 of 4\n3 answered, 1 skipped")
    user.press("N")
    assert desk.session.own_answers()[0][2:] == ("No", "doubtful")
    user.press(".", ".", "N")
    assert desk.session.item == home


def test_the_layout_suits_the_number_of_articles(user, at_desk):
    desk = at_desk(runs=["run"], min_articles=1)
    editor, seen = desk.panel.editor, {}
    while item := desk.session.item:
        readers = sum(reader.isVisible() for reader in editor.spread.readers)
        seen[len(item.article_ids)] = readers, editor.articles.isVisible(), editor.title.isVisible()
        user.press(*["J", "Space"] * (len(item.article_ids) == 2), "Y")
    assert seen == {1: (1, False, False), 2: (2, False, False), 3: (1, True, True)}
    assert "Yes, without “Fire report e”" in [one.answer for one in desk.session.own_answers()]


def test_a_slip_in_a_type_is_mended_or_refused(user, at_desk, project, events):
    desk = at_desk(runs=["events"])
    user.press("E")
    user.type("shoting")
    user.press("Esc", "Y")
    assert "has no “shoting”" in desk.problem.text()
    user.type("shoting")
    user.press("Return", "Y")
    assert answer_of(project)["type"] == "shooting"
    user.press("U", "E")
    user.type("locusts")
    user.press("Return", "Y")
    assert answer_of(project)["type"] == "locusts"


def test_chips_are_edited_and_a_new_place_loses_the_old_point(user, at_desk, project, events):
    form = at_desk(runs=["events"]).panel.editor.form
    tops = [made.mapTo(form, made.rect().topLeft()) for made in form.inputs.values()]
    user.press("E", "Tab", "Tab")
    user.type("Nowhereville")
    user.press(*["Tab"] * 7)
    assert [made.mapTo(form, made.rect().topLeft()) for made in form.inputs.values()] == tops
    user.press("Backspace", "Backspace")
    user.type("child;nurse")
    user.press("Esc", "Y")
    answer = answer_of(project)
    assert (answer["place"], answer["lat"], answer["lon"]) == ([["Nowhereville"]], None, None)
    assert answer["victims"] == [["man"], ["child"], ["nurse"]]


@pytest.mark.parametrize("by_scheme", [False, True])
def test_a_split_event_reaches_disputes_gold_and_exports(user, at_desk, project, events, tmp_path, by_scheme):
    if by_scheme:
        project.schemes.add("protests")
    project.tasks.create("t", runs=["events"], kind="protests" if by_scheme else None)
    project.tasks.session("t", "Ben").answer(*[] if by_scheme else ["Yes"], **{"action": "Riot"} if by_scheme else {})
    user.open(project.path)
    user.press("Ctrl+4")
    user.screen.judge.setEditText("Ana")
    user.click("Start judging")
    if by_scheme:
        user.press("4", "J", "J", "Space", "P", "Shift+Tab", "2", "Ctrl+Return")
    else:
        user.press("J", "J", "Space", "P", "E")
        user.type("flood")
        user.press("Return", "Y")
    (dispute,) = project.tasks.disputes_table("t").records()
    assert "Ana: Without Flood report c" in dispute["Differences"]
    project.tasks.adjudication("t", "Chi").side_with(dispute["Item"], "Ana")
    project.golds.build("t", "g")
    name, sorts = ("action", ["Riot", "Strike"]) if by_scheme else ("type", ["fire", "flood"])
    gold = {found.fields[name]: found.article_ids for found in project.golds.candidates("g")}
    assert gold == dict(zip(sorts, [("a", "b"), ("c",)], strict=True))
    project.tasks.export_judgments("t", tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["article_ids"], row["headline"]) for row in csv.DictReader(file) if row["judge"] == "Ana"]
    assert rows == [("a; b", "Flood report a"), ("c", "Flood report c")]


def test_an_event_cites_only_its_items_articles(project, events):
    project.tasks.create("t", runs=["events"])
    for cited in ([], ["a", "z"]):
        with pytest.raises(StoryjudgeError, match="own articles"):
            project.tasks.session("t", "Ana").answer("Yes", article_ids=cited)


def test_a_place_in_the_headline_is_marked_whole_and_named(user, at_desk, project, tmp_path):
    project.articles.add([Article("z", "Floods in Leeds, again", "Floods in Leeds.", source="odd")])
    editor = at_desk(kind="places", way="marking", selection=Selection(source="odd")).panel.editor
    assert editor.reader.find("eds,")
    user.press("L", "Return")
    user.settle()
    assert user.column(editor.marks) == ["Leeds"]
    assert user.column(editor.marks, 1)[0].endswith("United Kingdom")
    assert editor.reader.find("Floods")
    user.press("M", "Backspace", "Return")
    project.golds.build("t", "g")
    project.golds.export("g", tmp_path / "g.csv")
    project.runs.import_file(tmp_path / "g.csv", "back")
    (found,) = project.runs.candidates("back")
    assert [found.fields[name] for name in ("field", "start", "surface")] == ["title", 10, "Leeds"]
    project.runs.add("text", project.golds.get("g").kind, [Candidate(("z",), {"start": 10, "end": 15})], {})
    assert [project.evaluate(run, "g")["detection"]["f1"].value for run in ("back", "text")] == [1, 0]


@pytest.mark.parametrize("yes_and_undo", ["нг", "υθ", "غع"])
def test_letter_keys_work_under_other_layouts(user, at_desk, yes_and_undo):
    desk = at_desk(runs=["run"])
    for letter, answered in zip(yes_and_undo, (1, 0), strict=True):
        event = QKeyEvent(QEvent.Type.KeyPress, ord(letter.upper()), Qt.KeyboardModifier.NoModifier, letter)
        QApplication.sendEvent(QApplication.focusWidget(), event)
        user.settle()
        assert desk.session.answered == answered


def test_no_key_of_another_layout_stands_for_two():
    names = [name for key in {key.default for key in KEYS.values()} for name in same_keys(key)]
    assert len(names) == len(set(names))


def test_a_note_in_grouping_goes_with_the_next_step(user, at_desk, project):
    at_desk(way="grouping")
    user.press("C")
    user.type("same town?")
    user.restart(project.path)
    user.press("Ctrl+4", "Return", "Y", "N")
    assert [row["Note"] for row in project.tasks.history("t").records()] == ["same town?", ""]
    user.press("U", "U")
    assert user.desk.note.text() == "same town?"


@pytest.fixture
def dispute(user, project, events):
    project.tasks.create("t", runs=["events"])
    victims = "man | one man; a woman who was waiting for the bus on the corner; three police officers"
    project.tasks.session("t", "Ana").answer("Yes", killed=3, victims=victims, missed=[{"type": "arrest"}])
    project.tasks.session("t", "Ben").answer("Yes", type="arson", place="York", lat=53.96, lon=-1.08)
    user.open(project.path)
    user.press("Ctrl+5", "Return")
    return user.desk


def test_each_field_of_a_dispute_is_settled_on_its_own(user, dispute):
    assert dispute.sides.rowHeight(5) > 2 * dispute.sides.fontMetrics().height()  # The victims, in full.
    user.press("F", "1", "U", "2", "2", "1", "2")
    assert dispute.work.open_disputes()
    user.press("1")
    ruling = dispute.work.ruling(dispute.work.disputes[0])
    assert [ruling[name] for name in ("type", "place", "lat", "killed")] == ["arson", [["York"]], 53.96, 3]
    assert (ruling["victims"][1], ruling.missed[0]["type"]) == (["police", "officers"], "arrest")


def test_the_judges_answers_stay_in_view_while_giving_another(user, dispute):
    user.press("F", "2", "E")
    sides = user.dialog.findChild(Sides)
    assert (sides.isVisible(), user.column(sides, 1)[0], user.column(sides, 2)[0]) == (True, "fire", "arson")
    user.press("Y")
    assert dispute.work.ruling(dispute.work.disputes[0])["type"] == "arson"
