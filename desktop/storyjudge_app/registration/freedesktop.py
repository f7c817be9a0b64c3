"""The desktop entry, the MIME type and the icon, for one user of a Linux desktop."""

import re
import shutil
import subprocess
from pathlib import Path

from platformdirs import user_data_path

from storyjudge_engine.errors import StoryjudgeError
from storyjudge_resources import ICON_FILE

MIME_TYPE = "application/x-storyjudge"

# The entry names a link to the program, as several desktops misread a space or a % in a program's path.
_LINK = "storyjudge/storyjudge"
_ENTRY = "applications/storyjudge.desktop"
_TYPE = "mime/packages/storyjudge.xml"
_ICON = "icons/hicolor/scalable/apps/storyjudge.svg"

_TYPE_TEXT = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MIME_TYPE}">
    <comment>Storyjudge project or packet</comment>
    <icon name="storyjudge"/>
    <glob pattern="*.storyjudge"/>
  </mime-type>
</mime-info>
"""


def desktop_entry(program: Path) -> str:
    return f"""\
[Desktop Entry]
Type=Application
Name=Storyjudge
Comment=Find events in news, and judge them
TryExec={_value(str(program))}
Exec={_value(_argument(str(program)))} %f
Icon=storyjudge
Terminal=false
Categories=Office;
MimeType={MIME_TYPE};
StartupWMClass=Storyjudge
"""


def _argument(text: str) -> str:
    if re.fullmatch(r"[\w/.+-]+", text):
        return text  # Some versions of xdg-open take quotes for part of the name.
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", text).replace("%", "%%") + '"'


def _value(text: str) -> str:
    return text.replace("\\", "\\\\").replace("\n", "\\n")


def register(program: Path) -> None:
    if not shutil.which("update-mime-database"):
        raise StoryjudgeError("This desktop cannot learn a type of file: it lacks the package shared-mime-info.")
    share = user_data_path()
    for name in (_LINK, _ENTRY, _TYPE, _ICON):
        (share / name).parent.mkdir(parents=True, exist_ok=True)
    (share / _LINK).unlink(missing_ok=True)
    (share / _LINK).symlink_to(program)
    (share / _ICON).write_bytes(ICON_FILE.read_bytes())
    (share / _TYPE).write_text(_TYPE_TEXT, encoding="utf-8")
    (share / _ENTRY).write_text(desktop_entry(share / _LINK), encoding="utf-8")
    _reindex(share)


def unregister() -> None:
    share = user_data_path()
    for name in (_LINK, _ENTRY, _TYPE, _ICON):
        (share / name).unlink(missing_ok=True)
    _reindex(share)


def _reindex(share: Path) -> None:
    """A desktop that lacks one of these programs does not read its index either."""
    for tool, file in (("update-mime-database", share / _TYPE), ("update-desktop-database", share / _ENTRY)):
        if shutil.which(tool) and file.parent.is_dir():
            folder = share / file.relative_to(share).parts[0]
            done = subprocess.run([tool, folder], capture_output=True, text=True, check=False)
            if done.returncode:
                raise StoryjudgeError(f"{tool} failed: {done.stderr.strip()}")
