"""Makes the fitted weights and the derived data that Storyjudge ships."""
