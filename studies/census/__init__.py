"""How large each language's web is, and which languages share their sites."""
