from collections import defaultdict

import pytest

from studies.languages import findings
from studies.languages.host_tables import HOST_LINKS
from studies.tables.parameters import ParameterError
from tests.support.in_process import ingest, keyed, select, write_files
from tests.support.pages import chart_data, link_named, table_lines
from tests.support.random_crawls import KnownPage, domain_of, shard_files


def suffix(host):
    return host.rpartition(".")[2]


def test_the_counts_follow_their_definitions(known):
    crawl, *names = known
    groups = defaultdict(set)
    for page in crawl:
        for target in page.external_hosts:
            groups[suffix(page.host), suffix(target)].add((page.host, target))
    expected = {
        pair: (
            len(links),
            sum(len(others) for (source, _), others in groups.items() if source == pair[0]),
            len({domain_of(source) for source, _ in links}),
            len({page.domain for page in crawl if suffix(page.host) == pair[0]}),
            100 * sum(target in ("facebook.com", "de.linkedin.com") for _, target in links) / len(links),
        )
        for pair, links in groups.items()
    }
    for name in names:
        counts = "pairs source_pairs domains source_domains platform_share"
        assert keyed(name, "suffix-pairs", "source target", counts) == expected


@pytest.fixture
def videos(name, tmp_path):
    """Six German sites link to YouTube, and five of them to a Russian site."""
    linked = [("youtu.be", "a.xn--p1ai")] * 5 + [("youtu.be",)]
    crawl = [KnownPage(0, f"https://s{n}.de/", f"s{n}.de", "und", hosts, (), ()) for n, hosts in enumerate(linked)]
    return ingest(name, write_files(tmp_path, shard_files(crawl, "wat"))).name


def test_a_platform_is_not_quoted_as_a_country(videos, visitor):
    assert findings.headline(select(videos, "suffix-pairs")) == (
        "45.5% of the 11 links from .de sites to other domains went to .xn--p1ai ones. "
        "Only 1 pair had more links, on doubtful evidence."
    )
    page = visitor.get(f"/d/{videos}/suffixes/", follow=True)
    assert table_lines(page, "Suffix pairs")[0] == [".de", ".be", "6", "54.5%", "6", "platforms evidence"]
    to_belgium = chart_data(page, "suffix-chord")["ribbons"][0]
    assert to_belgium["link"] == link_named(page, "evidence")
    links = table_lines(visitor.get(to_belgium["link"]), HOST_LINKS.title)
    assert sorted(line[:2] for line in links) == [[f"s{n}.de", "youtu.be"] for n in range(6)]


def test_a_suffix_is_taken_as_people_write_it(videos):
    for typed in ("xn--p1ai", ".РФ", "рф"):
        assert keyed(videos, "suffix-pairs", "target", "pairs", target=typed) == {"xn--p1ai": 5}
    assert keyed(videos, "suffix-pairs", "target", "pairs", exclude=".BE, za") == {"xn--p1ai": 5}
    for typed in ("gov.uk", "German", "de/"):
        with pytest.raises(ParameterError, match="is not a top-level domain"):
            select(videos, "suffix-pairs", source=typed)
