"""Which JavaScript runs, what runs together, and who serves it."""
