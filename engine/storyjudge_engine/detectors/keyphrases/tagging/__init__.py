"""Turns articles into tagged words."""
