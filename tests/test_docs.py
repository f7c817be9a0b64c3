import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from storyjudge.kinds import KINDS
from storyjudge_cli.main import app, main

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md"))}


def commands(group, prefix="storyjudge"):
    for name, command in group.commands.items():
        yield from commands(command, f"{prefix} {name}") if hasattr(command, "commands") else [f"{prefix} {name}"]


def test_every_command_and_kind_is_documented():
    assert [name for name in commands(get_command(app)) if name not in PAGES[ROOT / "docs/commands.md"]] == []
    assert [name for name in KINDS if f"`{name}`" not in PAGES[ROOT / "docs/formats.md"]] == []


def test_links_lead_somewhere():
    links = [(path, link) for path, text in PAGES.items() for link in re.findall(r"\]\(([^):#]+)[)#]", text)]
    assert [link for path, link in links if not (path.parent / link).exists()] == []


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", PAGES[ROOT / "docs/python.md"], re.DOTALL)[1], {})
    assert "B-cubed" in (tmp_path / "scores.tex").read_text()


def test_the_example_scheme_is_valid(project, write):
    example = re.search(r"```toml\n(.*?)```", PAGES[ROOT / "docs/schemes.md"], re.DOTALL)[1]
    assert len(project.schemes.add(write("example.toml", example)).fields) == 4


@pytest.mark.parametrize("job", ["jobs/editor", "jobs/gold", "jobs/research", "schemes"])
def test_the_commands_of_each_job_run(job, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in re.search(r"```sh\n(.*?)```", PAGES[ROOT / f"docs/{job}.md"], re.DOTALL)[1].splitlines():
        with pytest.raises(SystemExit) as ended:
            main([str(ROOT / word) if word.startswith("resources/") else word for word in shlex.split(line)[1:]])
        assert not ended.value.code, line
