"""The register of events: its inbox, its list, and the steps that people take in them."""
