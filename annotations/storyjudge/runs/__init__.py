"""Running detectors, and reading what they found."""
