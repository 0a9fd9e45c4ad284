"""What Common Crawl publishes: its lists, samples of its files and sites, its indexes and its web graphs."""
