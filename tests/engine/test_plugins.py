"""Detectors of other packages. The example is the one in docs/plugins.md, installed by pip."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from storyjudge import Project

PAGE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text(encoding="utf-8")


def install_example(folder):
    source = folder / "source"
    source.mkdir()
    for name, code in re.findall(r"`([\w.]+)`:\n\n```\w+\n(.*?)```", PAGE, re.DOTALL):
        (source / name).write_text(code, encoding="utf-8")
    offline = ["--no-index", "--no-build-isolation", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", folder / "site", source], check=True)
    return folder / "site"


def declare(folder, entry_point, code):
    """Only what pip would leave of a package called faulty."""
    (folder / "faulty.py").write_text(code)
    (about := folder / "faulty-1.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: faulty\nVersion: 1\n")
    (about / "entry_points.txt").write_text(f"[storyjudge.detectors]\n{entry_point}\n")


def storyjudge(site, *words):
    command = [sys.executable, "-m", "storyjudge_cli", *words]
    return subprocess.run(command, env=os.environ | {"PYTHONPATH": str(site)}, capture_output=True, text=True)


@pytest.fixture
def news(demo_original, tmp_path):
    return shutil.copy(demo_original, tmp_path / "news.storyjudge")


def test_the_documented_detector_installs_and_runs(news, tmp_path):
    site = install_example(tmp_path)
    assert "Labels the articles that have some of your words." in storyjudge(site, "detectors").stdout
    done = storyjudge(site, "detect", news, "watchwords", "--name", "floods", "--set", "words=flood river")
    assert done.returncode == 0, done.stderr
    with Project(news) as project:  # Here the plug-in is not installed, and its run still opens.
        labels = {found.article_ids[0]: found.fields["label"] for found in project.runs.candidates("floods")}
        articles = project.articles.select()
    wet = {one.id for one in articles if re.search(r"\b(flood|river)\b", f"{one.title} {one.text}", re.IGNORECASE)}
    assert 0 < len(wet) < len(articles)
    assert labels == {one.id: "1" if one.id in wet else "0" for one in articles}


DESCRIBED = """
from storyjudge_engine.contract import Detector, Settings
IT = Detector("{}", 1, "labels", "Does nothing.", Settings, "absent_module")
"""


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("import absent_library", "No module named 'absent_library'"),
        ("IT = (", "SyntaxError"),
        ("raise SystemExit('no licence key')", "no licence key"),
        ("IT = 3", "faulty:IT is not a Detector"),
        (DESCRIBED.format("other"), "calls itself 'other'"),
    ],
)
def test_a_broken_detector_is_explained_and_the_others_work(news, tmp_path, code, reason):
    declare(tmp_path, "shaky = faulty:IT", code)
    listing = storyjudge(tmp_path, "detectors")
    assert listing.returncode == 0
    assert "named-events" in listing.stdout and "shaky" not in listing.stdout
    for said in (listing.stderr, storyjudge(tmp_path, "detect", news, "shaky", "--name", "run").stderr):
        assert reason in " ".join(said.split())
        assert "faulty" in said and "Traceback" not in said


def test_a_detector_whose_code_is_missing_says_so(news, tmp_path):
    declare(tmp_path, "shaky = faulty:IT", DESCRIBED.format("shaky"))
    assert "'shaky' cannot run" in storyjudge(tmp_path, "detect", news, "shaky", "--name", "run").stderr


def test_a_plug_in_cannot_replace_a_built_in_detector(tmp_path):
    declare(tmp_path, "stories = faulty:IT", DESCRIBED.format("stories"))
    listing = storyjudge(tmp_path, "detectors")
    assert "Groups the articles" in listing.stdout and "Does nothing." not in listing.stdout
    assert "'stories' of faulty is ignored" in listing.stderr
