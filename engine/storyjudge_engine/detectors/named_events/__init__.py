"""Finds the names of events in headlines."""
