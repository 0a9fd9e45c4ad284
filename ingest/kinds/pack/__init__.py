"""A version that was counted elsewhere, and came as one file."""
