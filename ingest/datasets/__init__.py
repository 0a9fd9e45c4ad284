"""A dataset's files: adding them, reading them into page tables, and counting each once."""
