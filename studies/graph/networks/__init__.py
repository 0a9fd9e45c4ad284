"""A study's top sites, drawn in two and in three dimensions."""
