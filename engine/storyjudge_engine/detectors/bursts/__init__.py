"""Finds groups of terms that suddenly occur together."""
