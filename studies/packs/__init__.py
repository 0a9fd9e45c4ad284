"""A version as one file, and reading one that a stranger wrote. It sees no row."""
