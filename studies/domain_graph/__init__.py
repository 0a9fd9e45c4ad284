"""Every domain and link of one of Common Crawl's releases, looked up one domain at a time."""
