"""The installation's side of builds: which exist, who may see them, and what is under way."""
