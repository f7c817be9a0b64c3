"""The briefing: what happened in a period, where, and who says so."""
