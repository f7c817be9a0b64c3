"""Turns what the articles of a story say into one template."""
