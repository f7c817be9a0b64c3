"""Published methods, to compare with the default and with each other."""
