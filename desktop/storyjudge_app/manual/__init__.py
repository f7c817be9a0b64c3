"""The manual, read in the app."""
