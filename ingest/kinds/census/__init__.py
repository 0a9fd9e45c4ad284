"""The languages of a whole crawl, from its directory alone."""
