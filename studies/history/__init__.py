"""Each language's share of every crawl, from Common Crawl's own statistics."""
