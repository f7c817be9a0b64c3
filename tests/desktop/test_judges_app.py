"""The app for people who only judge."""

import json
import os
import subprocess
import sys
from pathlib import Path

from PySide6.QtWidgets import QMenu

from storyjudge_app.judges_app import JudgesWindow

HERE = Path(__file__).parent


def test_packets_of_every_way_open_without_the_libraries_that_are_left_out(demo, tmp_path):
    plans = {
        "verdict": {"runs": ["stories"]},
        "likeliest": {"kind": "labels", "questions": "A flood?", "order": "likeliest"},
        "form": {"kind": "events"},
        "marking": {"kind": "places", "way": "marking"},
        "audit": {"runs": ["stories"], "way": "audit"},
        "grouping": {"runs": ["stories"], "way": "grouping"},
    }
    for name, plan in plans.items():
        demo.tasks.create(name, judges=["Ana"], **plan)
    packets = [path for name in plans for path in demo.tasks.write_packets(name, tmp_path)]
    demo.register.update()
    packets.append(demo.register.write_packet(tmp_path, "Ana"))
    folders = [str(HERE.parent.parent / "installer"), *sys.path]
    ran = subprocess.run(
        [sys.executable, HERE / "judging_alone.py", *packets],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(folders)},
        capture_output=True,
        check=False,
    )
    assert not ran.returncode, ran.stderr
    assert json.loads(ran.stdout) == {f"{name}-ana": ["SessionView"] for name in plans} | {
        "grouping-ana": ["GroupingView"],
        "register-of-events-ana": ["RegisterScreen"],
    }


def test_it_offers_only_packets_and_says_why_a_project_does_not_open(user, project, write):
    user.quit()
    user.window = JudgesWindow()
    user.window.show()
    file_menu = next(menu for menu in user.window.findChildren(QMenu) if menu.title() == "&File")
    assert [action.text() for action in file_menu.actions() if action.text()] == ["&Open a packet…", "&Close", "&Quit"]
    user.will_choose(project.path)
    user.click("Open a packet")
    assert "test.storyjudge is a whole project" in user.message
    user.window.take_files([write("news.csv", "title\nFlood\n")])
    assert "news.csv" in user.message
    assert not user.window.shell.opened
