"""Words and vectors that several detectors share."""
