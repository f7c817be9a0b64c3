"""The parts of `Project`."""
