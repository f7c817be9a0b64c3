"""The sorts of file that news comes in. Each reader gives rows with the columns of an article."""
