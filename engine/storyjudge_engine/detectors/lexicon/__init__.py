"""Proposes patterns and words for the language packs of `events`."""
