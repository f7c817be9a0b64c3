"""From a project's judgments, runs and golds to figures."""
