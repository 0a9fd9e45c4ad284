"""Web archives that someone has: files, folders and URLs."""
