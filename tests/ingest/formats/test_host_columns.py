from random import Random

import pyarrow as pa
import pytest

from ingest.formats.hosts.columns import domains_of, reversed_labels, sites_of
from ingest.formats.hosts.urls import public_suffixes, site_of_typed


def in_bulk(names):
    hosts, lengths = sites_of(reversed_labels(pa.array(["sliced.off", *names], pa.string())[1:]))
    found = zip(reversed_labels(hosts).to_pylist(), lengths.tolist(), strict=True)
    sites = [host and (host, host[-length:]) for host, length in found]
    valid = pa.array(["sliced.off", *(site[0] for site in sites if site)], pa.string())[1:]
    assert domains_of(valid).to_pylist() == [site[1] for site in sites if site]
    return sites


def test_names_around_every_public_suffix_get_the_sites_that_they_get_one_by_one():
    suffixes = [suffix.replace("*", "any").lstrip("!") for suffix in public_suffixes()]
    names = [start + suffix for suffix in suffixes for start in ("", "www.", "a.", "www.b.a.")]
    assert in_bulk(names) == list(map(site_of_typed, names))


def test_so_do_odd_names():
    random = Random(1)
    labels = [
        "www",
        "com",
        "co",
        "uk",
        "A",
        "a-",
        "-",
        "a--b",
        "xn--bcher-kva",
        "xn--",
        "ü",
        "1",
        "_",
        "",
        " ",
        "x" * 125,
    ]
    names = [
        ".".join(random.choices(labels, k=random.randint(1, 4))) + random.choice(["", ".com", ".uk", "\n"])
        for _ in range(5000)
    ]
    expected = list(map(site_of_typed, names))
    assert in_bulk(names) == expected
    assert 1000 < sum(map(bool, expected)) < 4000


@pytest.mark.parametrize("names", [[], [""], ["nodot"], ["a.com"]])
def test_so_do_the_smallest_columns(names):
    assert in_bulk(names) == list(map(site_of_typed, names))
