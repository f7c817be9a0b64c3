import io
import re
import shlex
import zipfile
from pathlib import Path

import pytest
from typer.main import get_command

from storyjudge import Project
from storyjudge.kinds import KINDS
from storyjudge_cli.main import app, main
from storyjudge_engine.registry import DETECTORS

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md"))}
# These need a network or a cluster. The tests of models and of clusters run them against stand-ins.
ONLINE = re.compile("models install|--scheduler")


def page(name):
    return PAGES[ROOT / "docs" / f"{name}.md"]


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def examples(text):
    lines = "".join(blocks(text, "sh")).splitlines()
    return [line for line in lines if line.startswith("storyjudge ") and not ONLINE.search(line)]


def commands(group, prefix=""):
    for name, command in group.commands.items():
        yield from commands(command, f"{prefix}{name} ") if hasattr(command, "commands") else [(prefix + name, command)]


COMMANDS = dict(commands(get_command(app)))


def test_every_command_and_kind_is_documented():
    assert [name for name in COMMANDS if not re.search(f"`{name}[` ]", page("commands"))] == []
    assert [name for name in KINDS if f"`{name}`" not in page("formats")] == []


def test_every_option_that_is_named_exists():
    params = [param for command in (get_command(app), *COMMANDS.values()) for param in command.params]
    known = {name for param in params for name in (*param.opts, *param.secondary_opts)}
    known |= {"--help", "--register", "--unregister"}
    about_other_programs = ("accuracy", "performance", "install")
    for path, text in PAGES.items():
        if path.stem not in about_other_programs:
            spans = re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", text, flags=re.DOTALL))
            assert set(re.findall(r"--[a-z][a-z-]*", " ".join(spans))) <= known, path.name


@pytest.mark.parametrize("name", DETECTORS)
def test_each_detector_has_a_page_with_its_settings_and_limits(name):
    text = page(f"detectors/{name}")
    assert f"]({name}.md)" in page("detectors/README")
    assert "\n## Limits\n" in text and "](../accuracy.md#" in text
    assert [setting for setting in DETECTORS[name].settings.model_fields if f"`{setting}`" not in text] == []


def test_links_lead_somewhere_and_every_picture_is_used():
    linked = {
        (path.parent / link).resolve()
        for path, text in PAGES.items()
        for link in re.findall(r"\]\(([^):#]+)[)#]", text)
    }
    assert [path for path in linked if not path.exists()] == []
    assert {path.resolve() for path in (ROOT / "docs" / "images").iterdir()} <= linked


def test_the_example_scheme_is_valid(project, write):
    assert len(project.schemes.add(write("example.toml", blocks(page("schemes"), "toml")[0])).fields) == 4


@pytest.fixture
def news(whole_demo, tmp_path, monkeypatch, write, villages):
    """The demo, in a folder with the other files that the examples name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("y\nn\n" * 50))
    write("figures.csv", blocks(page("detectors/sources"), "csv")[0])
    write("answers.csv", "item,judge,label\n1,Model,Yes\n2,Model,No\n")
    acled = "event_id_cnty,event_date,event_type,sub_event_type,country,location,latitude,longitude,fatalities\n"
    write("acled.csv", f"{acled}MLI1,2026-03-06,Violence against civilians,Attack,Mali,Mopti,14.48,-4.18,17\n")
    with zipfile.ZipFile("NG.zip", "w") as archive:
        archive.writestr("NG.txt", villages)
    return whole_demo.rename(tmp_path / "news.storyjudge")


@pytest.mark.parametrize("path", sorted(path for path in PAGES if examples(PAGES[path])), ids=lambda path: path.stem)
def test_the_commands_run_on_the_demo(path, news, judge):
    for line in examples(PAGES[path]):
        if line.startswith("storyjudge gold build news.storyjudge Proposals"):
            with Project(news) as project:
                judge(project, "Proposals", "Ana")
        with pytest.raises(SystemExit) as ended:
            main([str(ROOT / word) if word.startswith("resources/") else word for word in shlex.split(line)[1:]])
        assert not ended.value.code, line


def test_the_python_examples_run(news, tmp_path):
    with Project(news) as project:
        for code in blocks(page("python"), "python"):
            exec(code, {"project": project, "articles": project.articles.select()[:20], "ask": lambda *_: False})
        assert project.runs.get("mine").size
    assert "B-cubed" in (tmp_path / "scores.tex").read_text()
    assert "Alessandria" in (tmp_path / "march.html").read_text(encoding="utf-8")
