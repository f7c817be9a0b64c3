"""Marks where a long story turns to a new event."""
