"""Figures, tables and charts, and their renderings."""
