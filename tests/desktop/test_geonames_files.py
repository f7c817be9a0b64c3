import json

import pytest

from storyjudge import Article
from storyjudge_cli.main import main
from storyjudge_engine.places import geonames

REPORT = Article("z", "Five killed in attack", "Gunmen killed five people in Kwarzumi, Borno State, today.", lang="en")


def test_a_file_is_added_and_removed_in_the_window(user, write, villages):
    user.choose("&GeoNames files…")
    user.will_choose(write("notes.txt", "Villages to visit"))
    user.click("Add a file")
    assert "notes.txt cannot be read at line 1" in user.dialog.problem.text()
    user.will_choose(write("NG.txt", villages))
    user.click("Add a file")
    assert (user.column(user.dialog.table), user.dialog.problem.isVisible()) == (["NG"], False)
    assert user.message.startswith("Added NG (6 places")
    user.click("Remove")
    user.press("Return")
    assert user.column(user.dialog.table) == geonames.added() == []


@pytest.mark.parametrize("detector", ["places", "events"])
def test_runs_follow_the_files_and_name_them(empty, write, villages, capsys, detector):
    def run(*words):
        with pytest.raises(SystemExit) as ended:
            main(list(map(str, words)))
        assert not ended.value.code
        return "".join(capsys.readouterr())

    def detect(name):
        said = run("detect", empty.path, detector, "--name", name)
        return "GeoNames files: NG (6 places" in said, 11.5 in [
            one.fields["lat"] for one in empty.runs.candidates(name)
        ]

    empty.articles.add([REPORT])
    assert detect("before") == (False, False)
    run("geonames", "add", write("NG.txt", villages))
    assert [row["Name"] for row in json.loads(run("geonames", "list", "--json"))] == ["NG"]
    assert detect("with") == (True, True)
    run("geonames", "remove", "NG")
    assert detect("after") == (False, False)
