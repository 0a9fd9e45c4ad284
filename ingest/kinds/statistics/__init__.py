"""Common Crawl's own table of the pages in each language, for every crawl."""
