"""The Agreement screen."""
