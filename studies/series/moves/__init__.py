"""Which sites kept, added and dropped a library between two datasets, and what came in its place."""
