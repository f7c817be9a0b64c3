"""Detectors: articles and typed settings in, candidates out."""
