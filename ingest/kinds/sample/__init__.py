"""Random files of a crawl. They may share a dataset with other files."""
