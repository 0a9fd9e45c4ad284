"""The study's tables, and the columns and parameters that they share."""
