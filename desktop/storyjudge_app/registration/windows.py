"""The file association and the Start menu's shortcut, for one user of Windows. The installer uses it too."""

import ctypes
import sys
from pathlib import Path

from PySide6.QtCore import QFile, QSettings, QStandardPaths

from storyjudge_engine.errors import StoryjudgeError

WINDOWED_PROGRAM = "Storyjudge.exe"

_CLASS = "Storyjudge.Project"
_ASSOCIATIONS_CHANGED = 0x08000000


def registry_values(program: Path) -> dict[str, str]:
    """Below the user's classes. To QSettings, Default is a key's unnamed value."""
    return {
        ".storyjudge/Default": _CLASS,
        f"{_CLASS}/Default": "Storyjudge project or packet",
        f"{_CLASS}/DefaultIcon/Default": f'"{program}",0',
        f"{_CLASS}/shell/open/command/Default": f'"{program}" "%1"',
    }


def register(program: Path) -> None:
    program, classes = program.with_name(WINDOWED_PROGRAM), _classes()
    for key, value in registry_values(program).items():
        classes.setValue(key, value)
    _announce(classes)
    _shortcut().unlink(missing_ok=True)
    if not QFile.link(str(program), str(_shortcut())):
        raise StoryjudgeError(f"The shortcut {_shortcut()} could not be written.")


def unregister() -> None:
    classes = _classes()
    classes.remove(".storyjudge")
    classes.remove(_CLASS)
    _announce(classes)
    _shortcut().unlink(missing_ok=True)


def _classes() -> QSettings:
    return QSettings(r"HKEY_CURRENT_USER\Software\Classes", QSettings.Format.NativeFormat)


def _shortcut() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.ApplicationsLocation), "Storyjudge.lnk")


def _announce(classes: QSettings) -> None:
    classes.sync()
    if classes.status() != QSettings.Status.NoError:
        raise StoryjudgeError("The registry could not be written.")
    if sys.platform == "win32":
        ctypes.windll.shell32.SHChangeNotify(_ASSOCIATIONS_CHANGED, 0, None, None)
