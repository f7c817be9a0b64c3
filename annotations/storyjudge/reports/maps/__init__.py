"""Events and places on a map, and in the files that other mapping tools read."""
