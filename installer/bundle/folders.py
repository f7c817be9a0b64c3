"""Where a build reads and writes."""

from pathlib import Path

RECIPES = Path(__file__).resolve().parent
ROOT = RECIPES.parent.parent
WORK = ROOT / "build"
STAGED = WORK / "bundled"  # Becomes storyjudge_resources.BUNDLED.
ICONS = WORK / "icons"
LICENCES = WORK / "licences"
DIST = ROOT / "dist"
