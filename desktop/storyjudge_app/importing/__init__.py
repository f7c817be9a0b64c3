"""Importing judgments, runs and gold: a look at the columns first, and a question where a file cannot tell."""

from storyjudge_app.importing.candidates import import_gold, import_run
from storyjudge_app.importing.judgments import import_judgments

__all__ = ["import_gold", "import_judgments", "import_run"]
