"""Scoring events against reference data, such as ACLED's or UCDP's, which cite no articles."""
