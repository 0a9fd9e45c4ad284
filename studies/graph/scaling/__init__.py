"""Asking for a scaling study, drawing its samples and measuring them."""
