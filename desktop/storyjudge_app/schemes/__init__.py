"""Writing and revising a team's own scheme."""
