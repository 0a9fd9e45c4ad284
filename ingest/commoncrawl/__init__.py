"""What Common Crawl publishes: its lists, samples of its files, and its columnar index."""
