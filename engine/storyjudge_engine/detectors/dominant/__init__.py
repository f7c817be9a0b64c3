"""Finds the story that dominates a timeframe, and the articles that belong to it."""
