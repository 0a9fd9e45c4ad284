"""A host-level web graph of Common Crawl."""
