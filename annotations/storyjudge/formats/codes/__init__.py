"""Tables of judgments as people keep them: working out the layout, and reading the answers by it."""
