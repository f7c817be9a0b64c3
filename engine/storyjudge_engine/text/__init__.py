"""The words, sentences, vectors and dates of articles."""
