"""Data that ships with Storyjudge."""

from pathlib import Path

FOLDER = Path(__file__).parent
