"""The vertices and edges of Common Crawl's web graphs."""
