"""Words, vectors and small models that several detectors share."""
