"""Tasks, the work of judges, and the way from their answers to gold."""
