"""Where the language study draws its lines."""

# A pair is thin if it rests on fewer domains than this, or this share of it goes to one host.
THIN_ZERO_LINKS = 30  # none of fewer links is no sign that the share is under a tenth
THIN_DOMAINS = 5
THIN_TOP_TARGET_SHARE = 50

HOST_LANGUAGE_SHARE = 60  # of a host's pages, in percent

RETURNED_WITHIN = 4  # the most that one direction's share may be of the other's, for a pair to be returned

EVIDENCE_HOSTS = 100  # kept for each end of each pair
