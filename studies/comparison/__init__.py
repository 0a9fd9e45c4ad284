"""Two datasets side by side, and any number of them over time."""
