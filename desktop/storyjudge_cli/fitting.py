"""Asks in the terminal whether pairs of articles are one story."""

import shutil
import sys
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from storyjudge_cli.console import say
from storyjudge_engine.errors import StoryjudgeError

if TYPE_CHECKING:
    from storyjudge import Article, Project, StoryFit

_ANSWERS = {"y": True, "yes": True, "n": False, "no": False, "s": None}
_KEYS = "y yes, n no, s cannot tell, u undo, m read more, f finish now"
_OPENING = 500  # Characters.
_GAP = " | "


def ask(project: "Project", fit: "StoryFit") -> None:
    """Until the fit has its answers, or the person finishes early."""
    reply = ""
    while pair := fit.pair:
        say(f"\nQuestion {fit.answered + 1} of {fit.questions}\n")
        say(_side_by_side(project.articles.get(pair), whole=reply == "m"))
        reply = _reply()
        if reply == "f":
            return
        if reply == "u":
            fit.undo()
        elif reply in _ANSWERS:
            fit.answer(_ANSWERS[reply])


def _reply() -> str:
    while True:
        print(f"\nSame story? ({_KEYS}) ", end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()):
            raise StoryjudgeError("The input ended before the last question, so nothing was saved.")
        if (reply := line.strip().lower()) in (*_ANSWERS, "u", "m", "f"):
            return reply


def _side_by_side(articles: Sequence["Article"], whole: bool) -> str:
    from rich.cells import set_cell_size
    from rich.console import Console
    from rich.text import Text

    width = max(20, (shutil.get_terminal_size().columns - len(_GAP)) // 2)
    columns = []
    for article in articles:
        is_cut = not whole and len(article.text) > _OPENING
        text = f"{' '.join(article.text[:_OPENING].split())}…" if is_cut else article.text
        byline = ", ".join(filter(None, (article.source, (article.published or "")[:16].replace("T", " "))))
        written = "\n".join(filter(None, (article.title, byline, text)))
        columns.append([line.plain for line in Text(written).wrap(Console(), width)])
    return "\n".join(set_cell_size(left, width) + _GAP + right for left, right in zip_longest(*columns, fillvalue=""))
