"""How much of a graph a study keeps."""

TOP_SITES = 20  # by each measure, at each size
# The best linked sites, among which the networks' communities are found, and the links among them.
PARTITION_SITES = 100_000
PARTITION_LINKS = 3_000_000
NETWORK_SITES = 300
NETWORK_LINKS = 2000
NETWORK_COMMUNITIES = 12  # as many as there are colours
COMPARED_DOMAINS = 1000  # the longest top list that is held against the whole graph's
MAX_REPEATS = 100
