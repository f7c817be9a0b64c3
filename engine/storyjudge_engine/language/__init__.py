"""Linguistic analysis that detectors share: languages, trained pipelines and cached parses."""
