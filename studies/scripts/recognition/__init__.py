"""From a script's address to its library, version and advisories."""
