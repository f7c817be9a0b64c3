"""Finds place names in articles, and decides which places they mean."""
