"""The project's lasting list of events: what the detector proposes, and what people decide about it."""
