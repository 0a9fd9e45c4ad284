"""One row for each site, and the share of the sites in each group that load something."""
