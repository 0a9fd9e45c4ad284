"""The pages of another dataset that pass some filters."""
