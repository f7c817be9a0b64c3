"""The form that judges fill in, for built-in kinds and for schemes."""
