import os
import re
import runpy
import tomllib
from itertools import chain
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent


def test_every_dependency_is_pinned_within_its_range():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pins = dict(re.findall(r"^([\w.-]+)==(\S+)", (ROOT / "installer/pins.txt").read_text(), re.MULTILINE))
    for wanted in map(Requirement, chain(project["dependencies"], *project["optional-dependencies"].values())):
        assert wanted.name == project["name"] or wanted.specifier.contains(pins[canonicalize_name(wanted.name)])


def test_a_missing_library_is_named_by_its_debian_package():
    package = runpy.run_path(str(ROOT / "installer/system_libraries.py"))["debian_package"]
    libraries = ["libEGL.so.1", "libxcb-cursor.so.0", "libxkbcommon-x11.so.0", "libdbus-1.so.3", "libglib-2.0.so.0"]
    assert list(map(package, libraries)) == [
        "libegl1",
        "libxcb-cursor0",
        "libxkbcommon-x11-0",
        "libdbus-1-3",
        "libglib2.0-0",
    ]


@pytest.fixture
def recipes(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "installer")


def test_the_bundle_finds_the_files_and_modules_that_are_loaded_by_name(recipes):
    from bundle.contents import data_files, hidden_imports, is_wanted, plugin_packages
    from storyjudge_engine.registry import DETECTORS

    assert {detector.module for detector in DETECTORS.values()} <= set(hidden_imports())
    assert "storyjudge" in plugin_packages()
    assert {"storyjudge.formats.rows", "storyjudge.formats.news.nexis"} <= set(hidden_imports())
    assert is_wanted("storyjudge-0.1.0.dist-info/entry_points.txt", "", "DATA")
    names = {f"{Path(folder).as_posix()}/{Path(file).name}" for file, folder in data_files()}
    assert {"spacy/lang/en/stop_words.py", "storyjudge_resources/map/map.js"} <= names
    assert {f"storyjudge_resources/manual/{name}" for name in ("README.md", "docs/images/judge.png")} <= names
    assert all(is_wanted(name, "", "DATA") for name in names)


def test_the_icon_is_drawn_for_each_system(recipes, tmp_path):
    from PIL import Image

    from bundle.icons import write_icons

    write_icons(tmp_path)
    for suffix in ("png", "ico", "icns"):
        with Image.open(tmp_path / f"storyjudge.{suffix}") as picture:
            assert picture.convert("RGBA").getchannel("A").getextrema() == (0, 255)


@pytest.mark.parametrize("original", [None, "/opt/drivers"])
def test_programs_that_the_bundle_starts_get_the_original_library_path(recipes, monkeypatch, original):
    from bundle.startup import restore_library_path

    monkeypatch.setattr(os, "environ", {"LD_LIBRARY_PATH": "/app/_internal", "LD_LIBRARY_PATH_ORIG": original})
    restore_library_path()
    assert os.environ.get("LD_LIBRARY_PATH") == original
