"""Typed values that every other folder shares."""
