"""What runs a plan: each engine turns a recipe into the same products."""
