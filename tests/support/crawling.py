"""What a crawler sees of a site."""

import re
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser


def links_in(url, html):
    """Those to the same site, as paths with their queries."""
    site = urlsplit(url).netloc
    for element in LexborHTMLParser(html).css("a[href], iframe[src]"):
        target = urlsplit(urljoin(url, element.attributes.get("href") or element.attributes.get("src")))
        if target.netloc == site:
            yield target.path + (f"?{target.query}" if target.query else "")


def may_fetch(robots, agent, path):
    """By RFC 9309: the longest rule that matches decides. The standard library's reader knows no wildcards."""
    groups = {}
    for group in robots.split("\n\n"):
        lines = [line.split(": ", 1) for line in group.splitlines()]
        rules = [(rule, kind == "Allow") for kind, rule in lines if kind != "User-agent"]
        groups |= {name: rules for kind, name in lines if kind == "User-agent"}
    matching = [
        (len(rule), allows)
        for rule, allows in groups.get(agent, groups["*"])
        if re.match(re.escape(rule).replace(r"\*", ".*").replace(r"\$", "$"), path)
    ]
    return max(matching, default=(0, True))[1]
