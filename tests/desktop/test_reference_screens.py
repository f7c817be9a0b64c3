import json

import pytest

from storyjudge import Article
from storyjudge_cli.main import main

ACLED = """\
event_id_cnty,event_date,event_type,sub_event_type,country,location,latitude,longitude,fatalities
NIG1,2024-03-14,Battles,Armed clash,Nigeria,Maiduguri,11.8464,13.1603,12
NIG2,2024-03-17,Battles,Armed clash,Nigeria,Sokoto,13.0627,5.2432,3
"""


@pytest.fixture
def kept(empty):
    """A register whose one event is two days after ACLED's."""
    empty.articles.add(Article(f"a{day}", f"News {day}", "", f"2024-03-{day}") for day in range(14, 19))
    empty.register.add({"type": "shooting", "date": "2024-03-16", "place": "Maiduguri, Nigeria"}, ["a16"], by="Ada")
    return empty


def test_the_register_is_compared_in_the_window(user, kept, write):
    user.open(kept.path)
    user.window.shell.go("Register")
    user.settle()
    user.will_choose(write("acled.csv", ACLED))
    user.choose("Compare with reference data…")
    assert "aligned by place, time and type" in user.dialog.preview.remark.text()
    user.click("Import")
    screen = user.screen
    assert screen.scores.summary.text().startswith("Both sides have 0 events; only we have 1")
    screen.scores.tables.currentWidget().setFocus()
    user.press("Return")
    assert user.column(user.dialog.table, 1) == ["Only the reference has this"] * 2 + ["Only we have this"]
    user.press("Escape")
    screen.tolerances.days.setFocus()
    user.press("Up")
    assert screen.scores.summary.text().startswith("Both sides have 1 event; only we have 0")
    screen.tolerances.type_map.setFocus()
    user.type("Battles")
    user.press("Return")
    assert screen.scores.summary.text() == "Write 'Battles' as THEIRS=OURS, like Raid=shooting."
    user.type("=flood")
    user.press("Return")
    assert screen.scores.result["events"]["matched"] == 0


def test_a_table_with_other_names_gets_its_date_and_place_in_the_window(user, kept, write):
    user.open(kept.path)
    user.window.shell.go("Register")
    user.settle()
    user.will_choose(write("own.csv", "when,where,fatalities,injured\n2024-03-16,Maiduguri,2,0\n"))
    user.choose("Compare with reference data…")
    for column, role in (("when", "date"), ("where", "place")):
        user.dialog.preview.choices[column].choose(role)
    user.click("Import")
    assert user.screen.scores.result["events"]["matched"] == 1


def test_the_commands(kept, write, tmp_path, capsys):
    def run(command, *more):
        with pytest.raises(SystemExit) as ended:
            main([*command.split(), str(kept.path), *map(str, more)])
        out, err = capsys.readouterr()
        assert not ended.value.code, err
        return out

    run("gold import", write("acled.csv", ACLED), "--name", "acled")
    assert json.loads(run("register compare", "acled", "--days", 2, "--json"))["events"]["matched"] == 1
    run("register export", tmp_path / "ours.csv", "--format", "ucdp")
    run("runs import", tmp_path / "ours.csv", "--name", "ours")
    said = run("evaluate", "ours", "--gold", "acled", "--days", 2, "--save", f"only_theirs={tmp_path / 'lacking.md'}")
    assert said.startswith("Both sides have 1 event; only we have 0, and only the reference has 1.")
    assert "NIG2" in (tmp_path / "lacking.md").read_text()
