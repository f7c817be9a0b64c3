"""Making tasks, and getting their packets out and back."""
