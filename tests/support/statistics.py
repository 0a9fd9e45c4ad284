"""A made-up table in the shape of Common Crawl's languages.csv."""

from random import Random

import pytest

from ingest.kinds.statistics.request import StatisticsRequest
from tests.support.in_process import ask, work_on, write_files

HEADER = "crawl,primary_language,pages,urls,%pages/crawl"
CRAWLS = [f"CC-MAIN-{year}-{week:02}" for year in range(2018, 2025) for week in (5, 18, 22, 39)][3:]
# Each code as Common Crawl writes it, with ours, and about how many pages it has.
SIZES = {
    "<unknown>": ("und", 7e7),
    "bih": ("bh", 2e4),
    "blu": ("hmn", 1e4),
    "cym": ("cy", 2e5),
    "deu": ("de", 1.4e8),
    "eng": ("en", 1.1e9),
    "fra": ("fr", 1.2e8),
    "kas": ("ks", 50),
    "nor": ("no", 8e6),
    "zho": ("zh", 1.3e8),
}


def random_statistics(seed=1):
    """The file's text, and the pages and the exact share of each crawl and language."""
    random, expected = Random(seed), {}
    lines = [f"CC-MAIN-{old},<unknown>,1800000000,1800000000,100.0000" for old in ("2008-2009", "2012", "2018-30")]
    for crawl in CRAWLS:
        pages = {code: round(size * random.uniform(0.8, 1.2)) for code, (_, size) in SIZES.items()}
        for code, count in pages.items():
            share = 100 * count / sum(pages.values())
            written = "hmn" if code == "blu" and crawl > "CC-MAIN-2021-04" else code
            lines.append(f"{crawl},{written},{count},{count - count // 100},{share:.4f}")
            expected[crawl, SIZES[code][0]] = (count, share)
    return "\n".join([HEADER, *lines, ""]), expected


@pytest.fixture(scope="session")
def statistics(tmp_path_factory):
    (file,) = write_files(tmp_path_factory.mktemp("statistics"), {"languages.csv": random_statistics()[0].encode()})
    return work_on(ask("statistics", StatisticsRequest(str(file)), public=True)).name
