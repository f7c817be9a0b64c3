"""From what articles say to incidents: find mentions, classify them, group them, and weigh each group."""
