"""A few pages of each chosen site of a crawl."""
