"""What goes wrong on Windows unless it is looked after. These run on any system."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from storyjudge import Article, Project
from storyjudge.formats.files import file_names
from storyjudge_app import preferences
from storyjudge_app.schemes.draft import column_name
from storyjudge_app.theme import apply_theme
from storyjudge_cli import options
from storyjudge_cli.main import main


def test_no_file_is_named_after_a_device():
    names = ["Con", "con_", "NUL.txt", "aux .x", "COM1", "lpt²", "Connie", "COM10"]
    assert file_names(names) == ["Con_", "con_-2", "NUL_.txt", "aux_ .x", "COM1_", "lpt²_", "Connie", "COM10"]


def test_names_that_a_mac_takes_for_one_differ_and_long_ones_fit():
    composed, decomposed, long = file_names(["Jos\u00e9", "Jose\u0301", "\U00020bb7" * 80])
    assert (composed, decomposed) == ("José", "José-2")
    assert len(f"{long}.storyjudge".encode()) <= 255


def test_hindi_names_keep_their_vowels(project, tmp_path):
    project.tasks.create("बाढ़", runs=["run"], judges=["अनिल", "अनील"])
    assert [path.stem for path in project.tasks.write_packets("बाढ़", tmp_path)] == ["बाढ़-अनिल", "बाढ़-अनील"]
    assert column_name("भीड़ का आकार?") == "भीड़_का_आकार"


def test_wildcards_find_files_and_nothing_else(tmp_path, write, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(options, "sys", SimpleNamespace(platform="win32"))
    for name in ("day[1]a", "day[1]b", "day1c"):
        write(f"{name}.csv", f"title\n{name}\n")
    with pytest.raises(SystemExit, match="0"):
        main(["import", "p.storyjudge", "day[1]?.csv"])
    with Project("p.storyjudge") as made:
        assert made.articles.count() == 2
    assert options.with_wildcards_expanded([Path("none*.csv")]) == [Path("none*.csv")]


def test_a_search_with_a_star_is_printed_in_utf8_when_redirected(project, tmp_path, write):
    project.articles.add([Article("z", "Flooding فيضان")])
    write("floodgates.txt", "")
    printed = subprocess.run(
        [sys.executable, "-m", "storyjudge_cli", "articles", "list", project.path, "--search", "flood*"],
        cwd=tmp_path,
        env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        capture_output=True,
        check=True,
    )
    assert "Flooding فيضان" in printed.stdout.decode()


def test_the_board_fits_a_small_screen_beside_its_guidelines(user, project):
    preferences.put("text_scale", "1.3")
    apply_theme()
    project.tasks.create("Stories of the spring, second round", runs=["run"], way="grouping", judges=["Ana Hernández"])
    user.open(project.path)
    user.press("Ctrl+4", "Return", "B", "G")
    desk = user.desk
    assert desk.board.isVisible()
    assert user.window.minimumSizeHint().width() <= 1280
