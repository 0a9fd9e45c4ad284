"""Sites' ranks and their bands, against a count by hand."""

from collections import Counter
from random import Random

import pytest

from tests.support.domain_graphs import NEWEST, RANKS_HEADER, reverse, serve
from tests.support.grouped_crawls import BANDS, World, band_of
from tests.support.in_process import add_files, keyed, rows, select, write_files
from tests.support.pages import chart_data, text_of
from tests.support.ranks import rank


@pytest.mark.slow
def test_each_site_is_in_the_band_of_its_own_rank(stand_in, name, own_ranks, tmp_path, visitor):
    world, random = World(3), Random(3)
    domains = sorted({*world.pages_by_site(is_listed=False), "gone.org"})
    places = [edge + step for edge in BANDS.values() for step in (0, 1)] + random.sample(range(1, 1000), 8)
    places += [random.randrange(low + 2, 10 * low) for low in (10**3, 10**4, 10**5) for _ in range(8)]
    named = dict(zip(places, random.sample(domains, len(places)), strict=True))
    names = {place: reverse(domain) for place, domain in named.items()}
    lines = (f"{n}\t1\t{n}\t1\t{names.get(n) or f'net.f{n}'}\t1\n" for n in range(1, 10**6 + 2))
    serve(stand_in, NEWEST, "ranks", RANKS_HEADER + "".join(lines))
    ranks = {domain: place for place, domain in named.items() if place <= 10**6}
    whole = rank(add_files(name, write_files(tmp_path, world.files())))

    for dataset, is_listed in ((whole, False), (world.slice(f"{name}-listed", whole), True)):
        sites = world.pages_by_site(is_listed)
        found = rows(dataset, "sites", sort="rank")
        assert {row["site"]: row["rank"] for row in found} == {site: ranks.get(site) for site in sites}
        assert found[0]["rank"] == min(ranks[site] for site in ranks if site in sites)
        read, unread, matching = Counter(), Counter(), Counter()
        for site, pages in sites.items():
            (read if pages else unread)[band := band_of(ranks.get(site))] += 1
            matching[band] += any(load.library == "jQuery" for page in pages for load in page.loads)
        groups = keyed(dataset, "groups", "group", "sites matching unread", by="Rank", library="jQuery")
        assert list(groups.items()) == [(one, (read[one], matching[one], unread[one])) for one in (*BANDS, "the rest")]
        assert [select(dataset, "sites", by="rank", group=band).count() for band in read] == [
            read[band] + unread[band] for band in read
        ]

    page = visitor.get(f"/d/{name}/groups/?by=rank&library=jQuery")
    assert [bar["label"] for bar in chart_data(page, "group-shares")["bars"]][:2] == [
        "ranks 1 to 1,000",
        "ranks 1,001 to 10,000",
    ]
    assert f"the top 1,000,000 in Common Crawl's domain graph {NEWEST}" in text_of(page)
    for typed in ("Ranks 1,001 to 10,000", "top 10000"):
        assert rows(name, "sites", by="rank", group=typed) == rows(name, "sites", by="rank", group="top 10,000") != []
    assert "must be one of top 1,000; top 10,000" in visitor.get(f"/d/{name}/sites.csv?by=rank&group=top+5").text
