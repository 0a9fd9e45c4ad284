"""The type of each site, from its suffix or from a small model of its pages."""
