"""Where the language study draws its lines."""

# A pair is thin if it rests on fewer domains than this, or this share of it goes to one host.
THIN_DOMAINS = 5
THIN_TOP_TARGET_SHARE = 50

EVIDENCE_HOSTS = 100  # kept for each end of each pair
