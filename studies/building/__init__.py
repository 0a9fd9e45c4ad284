"""Making a build: an ordered list of steps, each of which writes one Parquet file."""
