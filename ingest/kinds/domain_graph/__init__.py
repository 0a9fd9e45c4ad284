"""Every domain and link of one of Common Crawl's domain graphs."""
