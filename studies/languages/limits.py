"""Where the language study draws its lines."""

# A pair is thin if it rests on fewer domains than this, or this share of it goes to one host.
THIN_ZERO_LINKS = 30  # none of fewer links is no sign that the share is under a tenth
THIN_DOMAINS = 5
THIN_TOP_TARGET_SHARE = 50

HOST_LANGUAGE_SHARE = 60  # of a host's pages, in percent

# By a directory, a site publishes in a language that has this many of its pages, and this share of those of known
# language. They are the thresholds of Common Crawl's own query for a language's sites.
PUBLISHED_PAGES = 10
PUBLISHED_SHARE = 5
MOST_LANGUAGES = 12  # a site with more is mostly a platform or machine translation

RETURNED_WITHIN = 4  # the most that one direction's share may be of the other's, for a pair to be returned

EVIDENCE_HOSTS = 100  # kept for each end of each pair
