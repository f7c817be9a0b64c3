"""Learns a scheme's choice fields from its gold, and proposes them for other articles."""
