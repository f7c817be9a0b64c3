"""The formats of other annotation tools. Each reads and writes the same plain `Annotation`s."""
