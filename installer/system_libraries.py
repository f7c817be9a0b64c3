"""Which of the system libraries that Qt links to are missing on Linux, and how to get them."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

# Debian names a library's package after it, but for these.
_DEBIAN = {"libglib-2.0.so.0": "libglib2.0-0", "libgthread-2.0.so.0": "libglib2.0-0", "libz.so.1": "zlib1g"}


def missing_libraries(environment: Path, *, on_screen: bool) -> list[str]:
    if sys.platform != "linux" or not shutil.which("ldd"):
        return []
    plugin = "offscreen" if not on_screen else "xcb"
    patterns = ("lib/libQt6Widgets.so.6", f"plugins/platforms/libq{plugin}.so")
    files = [
        str(file) for pattern in patterns for file in environment.glob(f"lib/*/site-packages/PySide6/Qt/{pattern}")
    ]
    if on_screen and os.environ.get("WAYLAND_DISPLAY"):
        files = files[:1]  # Qt will not load its X11 plugin.
    listing = subprocess.run(
        ["ldd", *files], capture_output=True, text=True, check=False, env=os.environ | {"LC_ALL": "C"}
    )
    return sorted(set(re.findall(r"^\s*([\w.+-]+) => not found", listing.stdout, re.MULTILINE)))


def debian_package(library: str) -> str:
    name, _, version = library.lower().partition(".so.")
    return _DEBIAN.get(library) or f"{name}{'-' * name[-1].isdigit()}{version}"


def advice(libraries: list[str]) -> str | None:
    """The command that installs them, on the distributions that we know."""
    sudo = "" if os.geteuid() == 0 else "sudo "
    if shutil.which("apt-get"):
        return (
            f"{sudo}apt-get update && {sudo}apt-get install -y {' '.join(sorted(set(map(debian_package, libraries))))}"
        )
    provided = " ".join(f"'{library}()(64bit)'" for library in libraries)
    for manager in ("dnf", "zypper"):
        if shutil.which(manager):
            return f"{sudo}{manager} install -y {provided}"
    if shutil.which("pacman"):
        return f"{sudo}pacman -Fy && {sudo}pacman -S --needed $(pacman -Fq {' '.join(libraries)})"
    return None
