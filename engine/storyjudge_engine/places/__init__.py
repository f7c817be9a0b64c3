"""Finds place names in articles, and decides which places they mean."""

VERSION = 4  # Of the `places` detector, and of the locations that other detectors cache.
