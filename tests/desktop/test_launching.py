import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMenu

from storyjudge_app import launch
from storyjudge_app.registration import freedesktop, windows
from storyjudge_cli.main import main

has_desktop = pytest.mark.skipif(
    not all(map(shutil.which, ("gio", "update-mime-database", "update-desktop-database", "desktop-file-validate"))),
    reason="needs a Linux desktop's tools",
)


def exit_code(*arguments):
    with pytest.raises(SystemExit) as ended:
        main(list(arguments))
    return ended.value.code


def test_a_project_alone_opens_the_window(monkeypatch):
    opened = []
    monkeypatch.setattr(launch, "run_app", opened.append)
    assert not exit_code("my packets/Ana.storyjudge")
    assert exit_code("Ana.storyjudge", "more") == exit_code("notes.txt") == 2
    assert opened == [Path("my packets/Ana.storyjudge")]


def test_the_file_that_macos_sends_is_opened(project, monkeypatch):
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    # In a process of its own, as there can be only one application.
    code = """
import sys
from PySide6.QtGui import QFileOpenEvent
from storyjudge_app import launch

def run(app):
    app.sendEvent(app, QFileOpenEvent(sys.argv[1]))
    (window,) = (found for found in app.topLevelWidgets() if isinstance(found, launch.Window))
    print(window.shell.project.path.name, window.windowIcon().pixmap(32).isNull())
    window.close()

launch.Application.exec = run
launch.run_app(None)
"""
    assert subprocess.check_output([sys.executable, "-c", code, project.path], text=True) == "test.storyjudge False\n"


def test_only_the_bundled_app_registers(capsys):
    assert exit_code("--register") == 1
    assert "Only the bundled app" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("program", "line"),
    [
        ("/home/ana/storyjudge", "Exec=/home/ana/storyjudge %f"),
        ("/home/Ana B/100% $x/storyjudge", r'Exec="/home/Ana B/100%% \\$x/storyjudge" %f'),
    ],
)
def test_the_desktop_entry_quotes_its_program(program, line):
    assert line in freedesktop.desktop_entry(program).splitlines()


def test_the_windows_command_quotes_both_paths():
    assert r'"C:\My apps\Storyjudge.exe" "%1"' in windows.registry_values(r"C:\My apps\Storyjudge.exe").values()


@has_desktop
def test_a_registered_program_is_given_double_clicked_files(tmp_path, monkeypatch):
    share, program, packet = tmp_path / "Ana's data", tmp_path / 'my "apps" 100%', tmp_path / "a packet.storyjudge"
    monkeypatch.setenv("XDG_DATA_HOME", str(share))
    monkeypatch.delenv("DBUS_SESSION_BUS_ADDRESS", raising=False)
    program.write_text('#!/bin/sh\nmv "$1" "$1.opened"\n')
    program.chmod(0o755)
    packet.write_bytes(b"SQLite format 3\0")
    freedesktop.register(tmp_path / "where it was before")
    freedesktop.register(program)
    assert not subprocess.check_output(["desktop-file-validate", share / "applications/storyjudge.desktop"])
    subprocess.run(["gio", "open", packet], check=True)
    deadline = time.monotonic() + 10
    while packet.exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)

    freedesktop.unregister()
    freedesktop.unregister()
    assert program.exists()
    assert not [file for file in share.rglob("*") if file.is_file() and b"storyjudge" in file.read_bytes()]


@has_desktop
def test_the_setup_menu_registers_or_says_why_not(user, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    launch.add_setup_menu(user.window)
    (menu,) = (found for found in user.window.findChildren(QMenu) if found.title() == "&Setup")
    add, remove = menu.actions()
    entry = Path(os.environ["XDG_DATA_HOME"], "applications/storyjudge.desktop")
    add.trigger()
    assert entry.exists()
    remove.trigger()
    assert not entry.exists()
    monkeypatch.setenv("PATH", "")
    add.trigger()
    assert "shared-mime-info" in user.message
