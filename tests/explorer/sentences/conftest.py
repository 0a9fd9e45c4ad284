"""Small, lopsided datasets, in which ties, thin giants, missing pairs and regions are common."""

from random import Random
from typing import NamedTuple

import pytest
from django.test import override_settings

from ingest.models import Directory, StoredBlockList
from ingest.sources.source import Source
from tests.support import cdx
from tests.support.archives import response
from tests.support.in_process import cut, import_pairs, ingest, work_on, write_files
from tests.support.random_crawls import SCRIPTS, TEXTS, KnownPage, shard_files
from tests.support.services import serving_common_crawl

CRAWLED = ["de", "en", "fr", "nl", "pt", "zh"]
IMPORTED = [*CRAWLED[:-1], "pt-BR", "zh-CN", "zh-TW"]
RECORDED = dict(zip(CRAWLED, ["deu", "eng", "fra", "nld", "por", "zho"], strict=True))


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


class Part(NamedTuple):
    """What went into a dataset that holds a part of a crawl."""

    pages: list[KnownPage]
    languages: dict[str, str]  # of the crawl's hosts
    language: str = ""  # by which its pages were chosen
    is_picked: bool = False  # its domains were chosen or listed


def crawl_with_strays(random):
    """Each language has a suffix. Some hosts have a third of their pages in German, with links of their own."""
    sites = {f"site{n}.{code.replace('en', 'uk').replace('zh', 'cn')}": code for code in CRAWLED for n in range(7)}

    def page(host, path, language):
        return KnownPage(len(host + path) % 2, f"https://{host}/{path}", host, language, linked(), (), ())

    def linked():
        return tuple(random.sample([*sites, "facebook.com", "unread.org", "unread.net"], random.choice([0, 4, 9])))

    own = [page(host, path, code) for host, code in sites.items() for path in ("a", "bb")]
    return own + [page(host, "de", "de") for host, code in sites.items() if code in ("en", "fr")], sites


def _capture(page):
    links = "".join(f'<a href="https://{host}/"></a>' for host in page.linked)
    return cdx.Fetch(page.url, response(TEXTS.get(page.language, "") + links, page.url), RECORDED[page.language])


@pytest.fixture(scope="session")
def parts(tmp_path_factory):
    """Slices of every sort, and chosen sites, by the dataset's name."""
    crawl, languages = crawl_with_strays(Random(5))
    lonely = next(page.host for page in crawl if page.language == "nl" and page.external_hosts)
    listed = ["site0.de", "site1.de", "site0.fr", "site3.pt"]

    def part(keeps, **facts):
        return Part([page for page in crawl if keeps(page)], languages, **facts)

    def ingest_pages(name, pages):
        return ingest(name, write_files(tmp_path_factory.mktemp(name), shard_files(pages, "wat")))

    whole = ingest_pages("strays", crawl)
    cut("strays-de-fr", cut("strays-de", whole, language="de"), suffix="fr")
    cut("strays-pt", whole, suffix="pt")
    cut("strays-listed-de", cut("strays-listed", whole, domains=sorted(listed)), suffix="de")
    ingest_pages("strays-own", [page for page in crawl if page.host == lonely])
    with serving_common_crawl() as (server, settings), override_settings(**settings):
        cdx.publish_crawl(server, list(map(_capture, crawl)))
        cut("chosen-de-de", cdx.ingest_sites("chosen-de", language="de"), suffix="de")
        cdx.ingest_sites("chosen-one", domains=[lonely], language="nl")
    Directory.objects.filter(crawl=cdx.CRAWL).update(crawl="CC-MAIN-2025-98")  # other tests publish their own
    StoredBlockList.objects.all().delete()

    german = part(lambda page: page.language == "de", language="de")
    return {
        "strays": part(lambda page: True),
        "strays-de": german,
        "strays-de-fr": part(lambda page: page.language == "de" and page.host.endswith(".fr"), language="de"),
        "strays-pt": part(lambda page: page.host.endswith(".pt")),
        "strays-listed": part(lambda page: page.host in listed, is_picked=True),
        "strays-listed-de": part(lambda page: page.host in listed[:2], is_picked=True),
        "strays-own": Part([page for page in crawl if page.host == lonely], {lonely: "nl"}),
        "chosen-de": german._replace(is_picked=True),
        "chosen-de-de": part(lambda page: page.host.endswith(".de"), language="de", is_picked=True),
        "chosen-one": part(lambda page: page.host == lonely, language="nl", is_picked=True),
    }
