"""Hosts and domains, one at a time and by the million."""
