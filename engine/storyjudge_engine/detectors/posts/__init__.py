"""Finds the events that short posts talk about."""
