"""Detecting languages, and naming them."""
