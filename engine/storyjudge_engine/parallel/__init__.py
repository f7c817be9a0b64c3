"""Running jobs on several cores, or on a Dask cluster."""
