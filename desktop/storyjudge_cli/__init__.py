"""The command line: it parses arguments, calls `storyjudge.Project`, and prints."""
