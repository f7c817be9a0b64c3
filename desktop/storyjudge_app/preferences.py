"""What the app remembers for this user, outside any project."""

from pathlib import Path

import orjson
from PySide6.QtCore import QSettings

_MOST_RECENT = 8


def _settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "storyjudge", "storyjudge")


def get(name: str, default: str = "") -> str:
    return str(_settings().value(name, default))


def put(name: str, value: str) -> None:
    _settings().setValue(name, value)


def recent() -> list[Path]:
    return [path for path in map(Path, orjson.loads(get("recent", "[]"))) if path.exists()]


def remember(path: Path) -> None:
    paths = list(dict.fromkeys([path, *recent()]))[:_MOST_RECENT]
    put("recent", orjson.dumps(list(map(str, paths))).decode())
