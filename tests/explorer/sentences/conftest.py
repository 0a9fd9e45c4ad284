"""Small, lopsided datasets, in which ties, thin giants, missing pairs and regions are common."""

from random import Random

import pytest

from ingest.imports.pairs import import_pairs
from ingest.sources.source import Source
from tests.support.in_process import ingest, work_on, write_files
from tests.support.random_crawls import SCRIPTS, KnownPage, shard_files

CRAWLED = ["de", "en", "fr", "nl", "pt", "zh"]
IMPORTED = [*CRAWLED[:-1], "pt-BR", "zh-CN", "zh-TW"]


def lopsided_crawl(random):
    sites = {code: [f"{code}{n}.org" for n in range(random.choice([1, 3, 6, 8]))] for code in CRAWLED}
    blogs = {code: [f"blog{n}.{code}0.org" for n in range(random.choice([0, 0, 7]))] for code in CRAWLED}
    pages = []
    for code in CRAWLED:
        partners = random.sample(CRAWLED, random.randint(1, 3))
        for host in sites[code] + blogs[code]:
            most = 6 if host.startswith("blog") else 1
            linked = [h for other in partners for h in random.sample(sites[other], min(most, len(sites[other])))]
            scripts = tuple((*script, random.random() < 0.4) for script in random.sample(SCRIPTS, random.randint(0, 3)))
            pages.append(KnownPage(len(pages) % 4, f"https://{host}/", host, code, tuple(linked), scripts, ()))
    return pages


@pytest.fixture(scope="session")
def crawls(tmp_path_factory):
    """By the dataset's name, its pages."""
    found = {f"lopsided-{seed}": lopsided_crawl(Random(seed)) for seed in range(4)}
    for name, pages in found.items():
        ingest(name, write_files(tmp_path_factory.mktemp(name), shard_files(pages, "wat")))
    return found


@pytest.fixture(scope="session")
def imports(tmp_path_factory):
    """By the dataset's name, its counts."""
    found = {}
    for seed in range(3):
        random, name = Random(seed), f"regions-{seed}"
        pairs = [(source, target) for source in IMPORTED for target in random.sample(IMPORTED, random.randint(1, 4))]
        found[name] = {pair: random.choice([1, 1, 2, 3, 40, 40, 1200]) for pair in pairs}
        lines = "".join(f"{source},{target},{count}\n" for (source, target), count in found[name].items())
        (file,) = write_files(tmp_path_factory.mktemp(name), {"pairs.csv": lines.encode()})
        work_on(import_pairs(name, Source(str(file)), public=True, patience=1))
    return found
