"""Judgments, gold and runs, to and from files: our own, and those of other tools."""
