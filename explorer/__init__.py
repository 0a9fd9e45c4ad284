"""What people touch, and what ties the rest together."""
