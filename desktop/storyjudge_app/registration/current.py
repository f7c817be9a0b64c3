"""Registering the running program with this system."""

import sys
from pathlib import Path

from storyjudge_engine.errors import StoryjudgeError


def can_register() -> bool:
    """macOS needs no telling: it reads the app's own Info.plist."""
    return getattr(sys, "frozen", False) and sys.platform != "darwin"


def set_registered(wanted: bool) -> str:
    """Returns what to tell the user."""
    if not can_register():
        raise StoryjudgeError("Only the bundled app for Linux or Windows registers itself.")
    if sys.platform == "win32":
        from storyjudge_app.registration.windows import register, unregister
    else:
        from storyjudge_app.registration.freedesktop import register, unregister
    try:
        if wanted:
            register(Path(sys.executable))
            return "Storyjudge is among your applications, and opens .storyjudge files. If you move it, add it again."
        unregister()
        return "Storyjudge is no longer among your applications. Your projects are untouched."
    except OSError as error:
        raise StoryjudgeError(f"Your applications could not be changed: {error}") from error
