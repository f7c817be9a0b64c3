"""Key-phrases of articles, and infoboxes of events."""
