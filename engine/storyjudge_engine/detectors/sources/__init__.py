"""Ranks news sources for a category, from the sections that their URLs name and the words of their headlines."""
