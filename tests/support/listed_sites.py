"""Seeded hosts and lists whose entries lie inside each other, and whose names are easy to mistake for each other."""

NAMES = [
    prefix + domain
    for domain in ("bund.de", "xbund.de", "github.io")
    for prefix in ("", "bsi.", "xbsi.", "bsi-x.", "a.bsi.", "b.a.bsi.")
]


def random_hosts(random):
    return [random.choice(["", "", "www."]) + name for name in random.sample(NAMES, 14)]


def random_list(random):
    return sorted(random.sample(NAMES, 7))


def longest_entry(host, listed):
    return max((entry for entry in listed if f".{host}".endswith(f".{entry}")), key=len, default=None)
