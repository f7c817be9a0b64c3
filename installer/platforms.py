"""The systems for which every pinned package has a wheel. Older Pythons must be able to import this."""

from __future__ import annotations

import platform
import sys
import sysconfig

SUPPORTED = (
    "Storyjudge needs Python 3.11 to 3.14, on 64-bit Intel or AMD Windows, on macOS 14 or newer with Apple silicon, "
    "or on 64-bit Intel or AMD Linux with glibc 2.34 or newer."
)


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".")[:2] if part.isdigit())


def obstacle() -> str | None:
    """What about this Python or this system rules it out."""
    if not (3, 11) <= sys.version_info[:2] <= (3, 14):
        return "This is Python {}.{}.".format(*sys.version_info[:2])
    if platform.python_implementation() != "CPython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "This Python is not the standard build of CPython."
    system, built_for = platform.system(), sysconfig.get_platform()
    if system == "Darwin":
        release = platform.mac_ver()[0]
        if platform.machine() != "arm64":
            return "This Python runs as an Intel program."
        return f"This is macOS {release}." if _numbers(release) < (14,) else None
    if built_for == "linux-x86_64":
        library, release = platform.libc_ver()
        is_recent = library == "glibc" and _numbers(release) >= (2, 34)
        return None if is_recent else f"This Linux has {library or 'no glibc'} {release}".strip() + "."
    return None if built_for == "win-amd64" else f"This Python is for {built_for}."
