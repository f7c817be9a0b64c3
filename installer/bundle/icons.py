"""The icon in each system's format."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from storyjudge_resources import ICON_FILE

_PIXELS = 1024  # The most that macOS uses.


def write_icons(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    canvas = QImage(_PIXELS, _PIXELS, QImage.Format.Format_ARGB32)
    canvas.fill(0)
    with QPainter(canvas) as painter:
        QSvgRenderer(str(ICON_FILE)).render(painter)
    canvas.save(str(folder / "storyjudge.png"))
    with Image.open(folder / "storyjudge.png") as picture:
        picture.save(folder / "storyjudge.ico")
        picture.save(folder / "storyjudge.icns")
