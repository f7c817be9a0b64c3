"""The built-in detectors, one to a folder."""
