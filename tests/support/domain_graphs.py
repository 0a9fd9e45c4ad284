"""Domain graphs and their ranks in Common Crawl's layout."""

import gzip
import json

from tests.support.stand_in import refuse

# Newest first, with their crawls.
RELEASES = {
    "cc-main-2026-apr-may-jun": ["CC-MAIN-2026-17", "CC-MAIN-2026-21", "CC-MAIN-2026-25"],
    "cc-main-2025-mar-apr-may": ["CC-MAIN-2025-13", "CC-MAIN-2025-18", "CC-MAIN-2025-21"],
    "cc-main-2018-may-jun-jul": ["CC-MAIN-2018-22", "CC-MAIN-2018-26", "CC-MAIN-2018-30"],
}
NEWEST, OLDER, OLDEST = RELEASES
RANKS_HEADER = "#harmonicc_pos\t#harmonicc_val\t#pr_pos\t#pr_val\t#host_rev\t#n_hosts\n"


def domain_path(release, file):
    return f"projects/hyperlinkgraph/{release}/domain/{release}-domain-{file}.txt.gz"


def reverse(name):
    return ".".join(name.split(".")[::-1])


def list_releases(stand_in, sizes=None):
    """`sizes` has the domains and links of some."""
    stated = {
        one: {"stats": {"domain": {"nodes": nodes, "arcs": arcs}}} for one, (nodes, arcs) in (sizes or {}).items()
    }
    entries = [{"id": one, "crawls": crawls, **stated.get(one, {})} for one, crawls in RELEASES.items()]
    stand_in.files["graphinfo.json"] = json.dumps(entries).encode()


def serve(stand_in, release, file, text):
    stand_in.files[domain_path(release, file)] = gzip.compress(text.encode(), 1)
    if "graphinfo.json" not in stand_in.files:
        list_releases(stand_in)


def ranks_text(by_harmonic, by_pagerank=None):
    """Each is the same domains, the best first. Values are written as Java does: 2.9799486E7."""
    places = {name: place for place, name in enumerate(by_pagerank or by_harmonic, 1)}
    return RANKS_HEADER + "".join(
        f"{place}\t{2 + 1 / place:.7f}E7\t{places[name]}\t{1 + 1 / places[name]:.15f}E-6\t{reverse(name)}\t1\n"
        for place, name in enumerate(by_harmonic, 1)
    )


def publish_ranks(stand_in, by_harmonic, by_pagerank=None, release=NEWEST):
    serve(stand_in, release, "ranks", ranks_text(by_harmonic, by_pagerank))


def publish_real_ranks(stand_in, reference_data):
    serve(stand_in, NEWEST, "ranks", (reference_data / f"indexes/{NEWEST}-domain-ranks.top1000.tsv").read_text())
    list_releases(stand_in, {NEWEST: (121_091_933, 3_902_808_757)})


def publish_domain_graph(stand_in, by_harmonic, links, by_pagerank=None, release=NEWEST):
    """All three files. `links` are pairs of domains."""
    ids = {name: number for number, name in enumerate(sorted(by_harmonic, key=reverse))}
    edges = sorted({(ids[source], ids[target]) for source, target in links})
    serve(stand_in, release, "vertices", "".join(f"{number}\t{reverse(name)}\t1\n" for name, number in ids.items()))
    serve(stand_in, release, "edges", "".join(f"{source}\t{target}\n" for source, target in edges))
    publish_ranks(stand_in, by_harmonic, by_pagerank, release)


def forbid(stand_in, release, file):
    """As Common Crawl may answer for a file that it lacks."""
    stand_in.faults[domain_path(release, file)] = [refuse(403, code="AccessDenied")] * 100
