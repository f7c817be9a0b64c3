"""The Guide screen."""
