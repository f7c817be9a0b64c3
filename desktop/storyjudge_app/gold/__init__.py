"""The Gold screen."""
