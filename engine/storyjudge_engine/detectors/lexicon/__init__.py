"""Proposes words and patterns for a team's scheme, or for the language packs of `events`."""
