"""Data that ships with Storyjudge."""

from pathlib import Path

FOLDER = Path(__file__).parent
ICON_FILE = FOLDER / "icon.svg"
BUNDLED = FOLDER / "bundled"  # Only the bundled app has it: what other installations download or compile.
# The folder with README.md and docs/: a wheel and the bundled app carry a copy, and a clone has the original.
MANUAL = (FOLDER / "manual" if (FOLDER / "manual").exists() else FOLDER.parent.parent).resolve()
