"""Readers as entry points. The plug-in is the one in docs/plugins.md, installed by pip."""

import os
import re
import subprocess
import sys
from pathlib import Path

from storyjudge import Project

PAGE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text(encoding="utf-8")


def python(*words, site=""):
    environment = os.environ | {"PYTHONPATH": str(site)}
    return subprocess.run([sys.executable, *words], env=environment, capture_output=True, text=True, check=True)


def test_the_documented_reader_installs_and_reads_beside_a_broken_one(tmp_path):
    code, entry_point = re.findall(r"```\w+\n(.*?)```", PAGE.partition("## Your own file reader")[2], re.DOTALL)
    build = '[build-system]\nbuild-backend = "hatchling.build"\nrequires = []\n[project]\nname = "wire"\nversion = "1"'
    (source := tmp_path / "source").mkdir()
    (source / "wire.py").write_text(code)
    (source / "pyproject.toml").write_text(f'{build}\n{entry_point}shaky = "wire:read"\n')
    python("-m", "pip", "install", "--no-index", "--no-build-isolation", "--target", tmp_path / "site", source)
    (file := tmp_path / "monday.wire").write_text("2024-03-04 Ferry sails again\n")

    done = python("-m", "storyjudge_cli", "import", tmp_path / "news.storyjudge", file, site=tmp_path / "site")

    assert "The reader 'shaky' cannot be loaded" in done.stderr
    with Project(tmp_path / "news.storyjudge") as project:
        (article,) = project.articles.select()
    assert (article.published, article.title) == ("2024-03-04", "Ferry sails again")


def test_listing_the_readers_loads_them_all_and_no_slow_library():
    code = "import sys; from storyjudge.formats.readers import READERS as R; print(*R, *R.failures, *sys.modules)"
    done = python("-c", code)
    assert not done.stderr
    assert {"table", "nexis-classic", "brat"} <= set(done.stdout.split())
    assert not {"lxml", "feedparser", "trafilatura", "python_calamine", "pydantic", "spacy"} & set(done.stdout.split())
