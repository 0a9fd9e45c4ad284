"""A seeded, made-up crawl, so that there is something to explore at once and offline."""
