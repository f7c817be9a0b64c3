"""Putting the bundled app among a user's applications, and making it open .storyjudge files."""
