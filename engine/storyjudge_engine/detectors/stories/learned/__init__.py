"""The default method: groups of articles merge while a fitted rule finds them one story."""
