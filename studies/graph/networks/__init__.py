"""A study's communities, and their leading sites drawn in two and in three dimensions."""
