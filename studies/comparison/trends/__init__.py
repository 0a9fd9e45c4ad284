"""A share in each of several datasets, from the oldest to the newest."""
