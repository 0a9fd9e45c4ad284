"""The kinds of dataset. Each is a folder, and nothing outside it asks which kind a dataset is."""
