"""The log of errors that are our fault."""

import logging
from pathlib import Path

from platformdirs import user_log_path


def log_unexpected(error: BaseException) -> str:
    """Write the details down, and return a sentence for the user."""
    log: Path = user_log_path("storyjudge", appauthor=False, ensure_exists=True) / "storyjudge.log"
    logging.basicConfig(filename=log, encoding="utf-8", format="%(asctime)s %(message)s", force=True)
    logging.error("Unexpected error", exc_info=error)
    return f"Something went wrong ({type(error).__name__}: {error}). Your saved work is safe. The details are in {log}."
