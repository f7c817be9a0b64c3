"""Puts the place names of each article on the map."""
