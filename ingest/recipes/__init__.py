"""What a dataset gives a build, and how DuckDB reads it. Nothing here knows a row of the database."""
