"""Filling in the HTML templates."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from storyjudge.model.wording import counted
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_resources import FOLDER


def fill(template: str, **values: object) -> str:
    """Every value is escaped, so users' text stays text."""
    environment = Environment(loader=FileSystemLoader(FOLDER / "templates"), autoescape=True, trim_blocks=True)
    environment.filters["counted"] = counted
    return environment.get_template(template).render(values)


def check_html_name(path: Path, noun: str) -> None:
    """Before the work, which may be long."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise StoryjudgeError(f"A {noun}'s name must end in .html, and {path.name} does not.")
    if not path.absolute().parent.is_dir():
        raise StoryjudgeError(f"{path} cannot be written: there is no folder {path.parent}.")
