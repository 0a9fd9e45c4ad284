"""How much of a graph a study keeps."""

TOP_SITES = 20  # by each measure, at each size
NETWORK_SITES = 300
NETWORK_LINKS = 2000
MAX_REPEATS = 100
