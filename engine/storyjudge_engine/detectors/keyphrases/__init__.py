"""The phrases that sum up one article."""
