"""Data that ships with Storyjudge."""

from pathlib import Path

FOLDER = Path(__file__).parent
ICON_FILE = FOLDER / "icon.svg"
BUNDLED = FOLDER / "bundled"  # Only the bundled app has it: what other installations download or compile.
