"""Builds the app for editors. `python installer/start.py bundle` runs it."""
