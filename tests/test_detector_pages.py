import re
import shlex
import shutil
from pathlib import Path

import pytest

from storyjudge import Project
from storyjudge_cli.main import main
from storyjudge_engine.registry import DETECTORS

FOLDER = Path(__file__).parent.parent / "docs" / "detectors"


def page(name):
    return (FOLDER / f"{name}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", DETECTORS)
def test_each_detector_has_a_page_of_the_usual_shape(name):
    assert f"]({name}.md)" in page("README")
    usual = ["Output", "Settings", "Method", "Accuracy", "Limits"]
    assert [title for title in re.findall(r"^## (.+)", page(name), re.MULTILINE) if title in usual] == usual
    assert [setting for setting in DETECTORS[name].settings.model_fields if f"`{setting}`" not in page(name)] == []


@pytest.mark.parametrize("name", sorted(set(DETECTORS) - {"patterns"}))  # The page of lexicon runs it.
def test_the_commands_run_on_the_demo(name, demo_original, judge, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(demo_original, "news.storyjudge")
    Path("figures.csv").write_text(re.search(r"    source,visits.+?\n\n", page("sources"), re.DOTALL)[0])
    lines = re.findall(r"^    storyjudge (.*news\.storyjudge.*)", page(name), re.MULTILINE)
    assert lines
    for line in lines:
        if line.startswith("gold build"):
            with Project("news.storyjudge") as project:
                judge(project, shlex.split(line)[3], "Ana")
        with pytest.raises(SystemExit) as ended:
            main(
                [
                    str(FOLDER.parent.parent / word) if word.startswith("resources/") else word
                    for word in shlex.split(line)
                ]
            )
        assert not ended.value.code, line
