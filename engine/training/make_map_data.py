"""Derives the map's outlines and icons.

    python -m training.make_map_data COUNTRIES STATES

COUNTRIES is countries-50m.json of the npm package world-atlas (Natural Earth), and STATES is states-10m.json of
us-atlas (US Census Bureau). The icons are Material Design Icons, from the font that QtAwesome ships.
"""

import gzip
import json
import sys
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont

from storyjudge_resources import FOLDER
from training.topojson import outlines


def rings(path: Path, layer: str) -> list[Any]:
    """Each polygon's outer ring, as [latitude, longitude] pairs."""
    found = []
    for _, shape in outlines(path, layer):
        for ring in shape:
            # A ring that crosses the date line would otherwise be drawn across the whole map.
            ring[:, 0] = np.unwrap(ring[:, 0], period=360)
            if ring[:, 0].min() < -181:
                ring[:, 0] += 360
            if ring[:, 1].max() > -60:
                found.append(ring[:, ::-1].round(2).tolist())
    return found


def icons(names: list[str]) -> dict[str, str]:
    """SVG paths in a box of 24 by 24."""
    fonts = {file.name: file for file in files("qtawesome").joinpath("fonts").iterdir() if "designicons6" in file.name}
    codes = json.loads(next(file for name, file in fonts.items() if name.endswith(".json")).read_text())
    font = TTFont(str(next(file for name, file in fonts.items() if name.endswith(".ttf"))))
    scale, paths = 24 / font["head"].unitsPerEm, {}
    for name in names:
        pen = SVGPathPen(font.getGlyphSet(), lambda value: f"{round(value, 1):g}")
        glyph = font.getGlyphSet()[font.getBestCmap()[int(codes[name], 16)]]
        glyph.draw(TransformPen(pen, (scale, 0, 0, -scale, 0, font["hhea"].ascent * scale)))
        paths[name] = pen.getCommands()
    return paths


if __name__ == "__main__":
    styles = json.loads((FOLDER / "map/styles.json").read_text(encoding="utf-8"))
    shapes = {
        "countries": rings(Path(sys.argv[1]), "countries"),
        "states": rings(Path(sys.argv[2]), "states"),
        "icons": icons([style["icon"] for style in styles]),
    }
    (FOLDER / "map/shapes.json.gz").write_bytes(
        gzip.compress(json.dumps(shapes, separators=(",", ":")).encode(), mtime=0)
    )
