"""Fills a scheme's records with the words and patterns of a lexicon, in any language."""
