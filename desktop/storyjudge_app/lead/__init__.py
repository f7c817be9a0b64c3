"""What a team's lead does to a task once it is made."""
