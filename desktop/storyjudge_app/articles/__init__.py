"""The Articles screen."""
