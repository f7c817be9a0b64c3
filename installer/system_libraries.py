"""Which of the system libraries that Qt links to are missing on Linux, and how to get them."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

# Debian names a library's package after it, but for these.
_DEBIAN = {
    "libz.so.1": "zlib1g",
    **dict.fromkeys(("libbrotlicommon.so.1", "libbrotlidec.so.1"), "libbrotli1"),
    **dict.fromkeys(("libglib-2.0.so.0", "libgthread-2.0.so.0"), "libglib2.0-0"),
    **dict.fromkeys(("libnss3.so", "libnssutil3.so", "libsmime3.so"), "libnss3"),
    **dict.fromkeys(("libnspr4.so", "libplc4.so", "libplds4.so"), "libnspr4"),
}

# Parts of Qt, within PySide6.
WIDGETS = ["lib/libQt6Widgets.so.6", "plugins/platforms/libqoffscreen.so"]
X11 = ["plugins/platforms/libqxcb.so"]
MAP = ["lib/libQt6WebEngineCore.so.6"]


def missing_libraries(environment: Path, parts: list[str]) -> list[str]:
    if sys.platform != "linux" or not shutil.which("ldd"):
        return []
    files = [str(file) for part in parts for file in environment.glob(f"lib/*/site-packages/PySide6/Qt/{part}")]
    listing = subprocess.run(
        ["ldd", *files], capture_output=True, text=True, check=False, env=os.environ | {"LC_ALL": "C"}
    )
    return sorted(set(re.findall(r"^\s*([\w.+-]+) => not found", listing.stdout, re.MULTILINE)))


def debian_package(library: str) -> str:
    name, _, version = library.lower().replace("_", "-").partition(".so.")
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
