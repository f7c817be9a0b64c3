"""The window. It is thin over `storyjudge.Project`, with a folder for each screen."""
