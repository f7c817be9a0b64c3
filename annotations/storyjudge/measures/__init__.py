"""Measures of agreement and accuracy, each a function of sums, and the resampling that gives their intervals."""
