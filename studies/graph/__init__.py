"""How the link graph grows with the sample."""
