"""How a table is declared, once, for its page, its exports and its reference entry."""
