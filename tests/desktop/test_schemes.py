"""A team's own scheme, from the editor to a scored run."""

import pytest
from PySide6.QtGui import QAction

from storyjudge import Candidate, Scheme, Selection
from storyjudge_app.schemes.editor import SchemeEditor
from storyjudge_app.widgets.reader import Reader

THREE = Selection(until="2026-03-03")
DESK = {"type": "choice", "labels": ["Home", "World", "Sport"], "required": True}


def scheme(unit="article", **fields):
    listed = [{"name": field, **(rest if isinstance(rest, dict) else {"type": rest})} for field, rest in fields.items()]
    return Scheme.from_data({"name": "s", "unit": unit, "field": listed})


@pytest.fixture
def coding(project, at_desk):
    def start(unit="article", plan=None, **fields):
        project.schemes.add(scheme(unit, **fields))
        return at_desk(kind="s", **(plan or {"selection": THREE}))

    return start


def answers(project):
    return [row.answer for row in project.tasks.session("t", "Ana")._log.history if row.status == "answered"]


def choose(user, text):
    next(action for action in user.window.findChildren(QAction) if action.text() == text).trigger()
    user.settle()


def write_in(user, edit, text):
    edit.setFocus()
    edit.selectAll()
    for at, line in enumerate(text.split("\n")):
        user.press(*["Return"] * bool(at))
        user.type(line)


def previewed(user):
    user.qtbot.waitUntil(lambda: not user.dialog._pause.isActive())
    return [made.field.label for made in user.dialog.preview.asked()]


def test_one_choice_takes_one_key_for_each_article_and_one_to_undo(user, coding, project):
    desk = coding(desk=DESK)
    user.press("Return")
    assert "“Desk” needs an answer" in desk.problem.text()
    user.press("2", "3", "U", "U")
    assert desk.session.answered == 0
    user.press("1", "2", "3")
    assert [answer["desk"] for answer in answers(project)[-3:]] == ["Home", "World", "Sport"]
    assert desk.session.item is None


@pytest.mark.parametrize(
    ("labels", "keys", "chosen"),
    [
        ([f"L{n}" for n in range(1, 21)], "03", "L12"),
        ([f"L{n}" for n in range(1, 21)], "002", "L20"),
        (list(map(str, range(11))), "10", "10"),
    ],
)
@pytest.mark.parametrize("as_question", [False, True])
def test_every_label_has_keys(user, coding, at_desk, project, labels, keys, chosen, as_question):
    if as_question:
        at_desk(runs=["run"], questions=[f"Which? = {', '.join(labels)}"])
    else:
        coding(q={"type": "choice", "labels": labels})
    user.press(*keys)
    assert next(iter(answers(project)[0].to_json().values())).upper() == chosen


@pytest.mark.parametrize("as_question", [False, True])
def test_a_long_list_is_searched(user, coding, at_desk, project, as_question):
    labels = [f"Region {n}" for n in range(300)] + ["Upper Volta"]
    if as_question:
        at_desk(runs=["run"], questions=[f"Which? = {', '.join(labels)}"])
    else:
        coding(q={"type": "choice", "labels": labels})
    user.press("/" if as_question else "E")
    user.type("volt")
    user.press("Return")
    assert next(iter(answers(project)[0].to_json().values())).lower() == "upper volta"


def test_every_type_of_field_is_filled_by_keyboard(user, coding, project):
    coding(
        one=DESK,
        many=DESK | {"type": "choices"},
        violent="yes-no",
        hurt={"type": "count", "depends_on": "violent"},
        tone="scale",
        sum="number",
        day="date",
        where="place",
        who="names",
        why="text",
    )
    user.press("2", "3", "1", "Return", "Y")
    for text in ("200-300", "4", "-2.5", "3 March 2024", "Leeds (53.8, -1.55)", "Al | Alan;Bo", "", "sun"):
        user.type(text)
        user.press(*["Return"] * (text != "4"))
    assert answers(project)[0].values == {
        "one": "World",
        "many": ["Home", "Sport"],
        "violent": True,
        "hurt": "200-300",
        "tone": 4,
        "sum": -2.5,
        "day": "2024-03-03",
        "where": {"name": "Leeds", "lat": 53.8, "lon": -1.55},
        "who": [["Al", "Alan"], ["Bo"]],
        "why": "sun",
    }


def test_an_error_names_its_field_and_the_edits_outlast_a_restart(user, coding, project):
    desk = coding(desk=DESK, size="count", why="text")
    user.press("1")
    user.type("lots")
    user.press("Return")
    user.type("rain")
    user.press("Return")
    assert desk.problem.text().startswith("Not saved. “Size” takes a whole number")
    user.restart(project.path)
    user.press("Ctrl+4", "Return")
    assert user.desk.panel.editor.form.record() == {"desk": "Home", "size": "lots", "why": "rain"}
    user.press("Tab")
    user.type("40")
    user.press("Ctrl+Return")
    assert answers(project)[0].values == {"desk": "Home", "size": 40, "why": "rain"}


def test_events_are_none_one_or_several(user, coding, project):
    desk = coding("event", desk=DESK, violent="yes-no")
    user.press("Ctrl+Return")
    assert "press X" in desk.problem.text()
    user.press("X", "1", "N", "Return", "2", "A", "Return", "Y", "Return")
    assert "Event 2: “Desk” needs" in desk.problem.text()
    user.press("3", "Ctrl+Return")
    assert [[tuple(event.values()) for event in answer.events] for answer in answers(project)] == [
        [],
        [("Home", False)],
        [("World", None), ("Sport", True)],
    ]


def test_one_key_marks_and_labels(user, coding, project):
    desk = coding("span", desk=DESK, size={"type": "count", "depends_on": "desk", "when": "Sport", "required": True})
    reader = desk.panel.editor.reader
    assert reader.find("Mor")
    user.press("2", "1")
    assert reader.find("eed")
    user.press("3")
    user.type("11")
    user.press("Return", "Return")
    assert [(span.surface, span.values) for span in answers(project)[0].spans] == [
        ("More", {"desk": "Home"}),
        ("Leeds", {"desk": "Sport", "size": 11}),
    ]


def test_a_place_and_its_point_change_together(user, coding, project):
    desk = coding(where="place", why="text")
    place = desk.panel.editor.form.inputs["where"]
    user.press("E")
    user.type("Leeds")
    user.settle()
    user.press("Down", "Return")
    found = place.parsed()
    user.press("Shift+Tab", "End", "Backspace", "Ctrl+Return")
    changed = answers(project)[0]["where"]
    assert (round(found["lat"]), found["precision"], found["name"].endswith("United Kingdom")) == (54, "town", True)
    assert list(changed) == ["name"]


def test_answers_follow_a_renamed_field_and_label(user, coding, project):
    coding(desk=DESK, local={"type": "yes-no", "depends_on": "desk", "when": "Home"})
    user.press("1", "Y", "2", "Esc", "Esc")
    choose(user, "Schemes…")
    editor = user.dialog
    write_in(user, editor.settings.name, "section")
    write_in(user, editor.settings.labels, "Domestic\nSport")
    user.press("Ctrl+S", "Return")
    assert "what became of “Home”" in user.dialog.problem.text()
    user.press("Down", "Down", "Tab", "Down", "Return")
    assert project.schemes.get("s").fields[1].when == ("Domestic",)
    assert [answer.values for answer in answers(project)] == [
        {"section": "Domestic", "local": True},
        {"section": "World"},
    ]


def test_the_editor_keeps_unsaved_work_and_exports_it(user, project, tmp_path):
    user.open(project.path)
    choose(user, "&Schemes…")
    editor = user.dialog
    choose(user, "Example: crises")
    editor.fields.setCurrentRow(editor.fields.count() - 1)
    user.click("Remove")
    user.press("Esc", "Esc")
    choose(user, "Nothing")
    user.press("Esc")
    assert user.dialog is editor
    user.will_choose(tmp_path / "out.toml")
    user.click("Export")
    choose(user, "Nothing")
    user.press("Return")
    assert previewed(user) == ["Topic"]
    choose(user, "A TOML file…")
    user.press("Ctrl+S")
    assert project.schemes.get("crises").fields == project.schemes.starting_points()["crises"].fields[:-1]


def test_a_new_scheme_never_replaces_one_of_its_name(user, project):
    project.schemes.add(scheme(desk=DESK))
    user.open(project.path)
    choose(user, "&Schemes…")
    user.type("s")
    user.press("Ctrl+S")
    assert "already a scheme" in user.dialog.problem.text()
    assert project.schemes.get("s").version == 1


@pytest.mark.parametrize("unit", ["article", "event", "span"])
def test_every_screen_takes_every_unit(user, project, unit):
    project.schemes.add(scheme(unit, desk=DESK, where="place"))
    project.tasks.create("t", kind="s")
    for judge in ("Ana", "Ben"):
        session = project.tasks.session("t", judge)
        while session.item:
            record = {"desk": "Home" if session.item.id < "g" else "World", "where": "Leeds (53.8, -1.55)"}
            record |= {"desk": "Sport"} if (judge, session.item.id) == ("Ben", "a") else {}
            session.answer(**{"spans": [{"start": 0, "end": 4, **record}]} if unit == "span" else record)
    user.open(project.path)
    user.press("Ctrl+5")
    for asked in range(user.screen.question.count()):
        user.screen.question.setCurrentIndex(asked)
        user.settle()
        assert user.screen.view.result
    user.click("Disputes")
    user.press("E")
    user.dialog.findChild(Reader).find("More")
    user.press("2", "Ctrl+Return", "Esc")
    user.click("Build gold")
    user.press("Return")
    ruled = next(found for found in project.golds.candidates("gold") if found.article_ids == ("a",))
    assert ruled.fields["desk"] == "World"
    project.runs.add("mine", project.schemes.kind("s"), project.golds.candidates("gold"), {})
    user.press("Ctrl+3")
    tabs = user.screen.browser.views
    assert "Map" in [tabs.tabText(at) for at in range(tabs.count()) if tabs.isTabVisible(at)]
    assert set(user.column(user.screen.browser.table, 1)) == {"Home", "World"}
    user.press("Ctrl+7")
    assert user.screen.scores.result["desk_exact"].value == 1


def test_judges_start_from_proposals_only_if_the_lead_ticks_that(user, project):
    project.schemes.add(scheme(desk=DESK))
    project.runs.add("mine", project.schemes.kind("s"), [Candidate(("a",), {"desk": "Sport"})], {})
    user.open(project.path)
    started_from = []
    for ticked in (False, True):
        user.press("Ctrl+3")
        user.click("New task")
        if ticked:
            user.dialog.proposals.click()
        user.press("Return", "Return")
        user.type("Ana")
        user.press("Return", "Return", "Return")
        started_from.append(user.desk.panel.editor.form.record()["desk"])
    assert started_from == [None, "Sport"]


@pytest.mark.parametrize("unit", ["article", "event"])
def test_fields_are_learnt_from_a_gold_imported_under_the_scheme(user, demo, write, unit):
    demo.schemes.add(scheme(unit, desk=DESK))
    rows = [[article.id, ("Home", "World")[at % 2]] for at, article in enumerate(demo.articles.select()[:40])]
    user.open(demo.path)
    user.will_choose(write("known.csv", [["article_id" if unit == "article" else "article_ids", "desk"], *rows]))
    choose(user, "&Gold…")
    user.press("Tab", "Down", "Return", "Ctrl+2")
    user.screen.detector.setCurrentText("Fields")
    user.screen.form.editors["learn_from"].setCurrentText("known")
    user.click("Run")
    assert "cross-validation: desk" in user.screen.findings.text()
    assert set(user.column(user.screen.browser.table, 1)) <= {"Home", "World"}


def test_from_the_editor_through_two_packets_to_a_scored_run(user, demo, tmp_path, write):
    user.open(demo.path)
    user.press("Ctrl+4")
    user.click("New task")
    wizard = user.dialog
    user.click("New scheme")
    editor = user.dialog
    assert isinstance(editor, SchemeEditor)
    user.type("protests")
    user.press("Tab", "Down")
    write_in(user, editor.settings.label, "Action")
    write_in(user, editor.settings.labels, "March\nStrike > General")
    user.press("Ctrl+N")
    user.type("Crowd size")
    user.press("Tab", *["Down"] * 4)
    editor.settings.depends.setFocus()
    user.press("Down", "Tab", "Space")
    assert previewed(user) == ["Action", "Crowd size"]
    editor.preview.enter()
    user.press("2")
    assert previewed(user) == ["Action"]
    user.press("Ctrl+S")
    assert user.dialog is wizard
    wizard.sample.choose("random")
    wizard.sample_size.setValue(3)
    user.press("Return", "Return")
    user.type("Ana, Ben")
    user.press("Return", "Return")
    user.will_choose(tmp_path / "packets")
    user.click("Write packets")

    packets, ids = sorted((tmp_path / "packets").iterdir()), sorted(demo.tasks.ballots("Review").items)
    for packet, size in zip(packets, ("400", "500"), strict=True):
        user.restart(packet)
        keys = dict(zip(ids, (["1", *size, "Return", "Return"], ["3", "Return"], ["X"]), strict=True))
        for _ in ids:
            user.press(*keys[user.desk.session.item.id])
    user.restart(demo.path)
    user.window.take_files(packets)
    user.settle()
    user.press("Return")
    user.window.shell.go("Agreement", task="Review")
    user.settle()
    user.screen.question.choose("action")
    user.settle()
    assert user.screen.view.result["percent_agreement"].value == 1
    user.click("Disputes: 1 of 1")
    user.press("E", "Tab", *"450", "Ctrl+Return", "Esc")
    user.click("Build gold")
    user.press("Return")
    gold = next(gold for gold in demo.golds.all() if gold.kind.name == "protests")
    assert [found.fields["crowd_size"] for found in demo.golds.candidates(gold.name)] == [450, None]

    user.will_choose(write("system.csv", [["article_ids", "action"], [ids[0], "March"], [ids[2], "March"]]))
    choose(user, "A &run…")
    user.press("Tab", "Down", "Return", "Ctrl+7")
    assert user.screen.scores.result["detection"]["f1"].value == 0.5
