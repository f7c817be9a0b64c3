"""Drawing the pairs of articles that an audit may ask about."""
