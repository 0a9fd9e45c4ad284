"""The mirror saves requests to Common Crawl, and whatever it does changes no result."""

import gzip
import runpy
from contextlib import suppress
from itertools import pairwise

import pyarrow.parquet as pq
import pytest

from explorer import settings
from ingest import storage
from ingest.formats.archives.records import read_records
from ingest.formats.cdx import Capture
from ingest.kinds.sites.request import SitesRequest
from ingest.models import CrawlPace, Directory, DirectoryPart, Server, Shard, SiteChoice
from ingest.network import mirror as client
from ingest.network import politeness
from ingest.network.patience import PersonPatience
from tests.support.cdx import add_sites, page, publish_crawl
from tests.support.in_process import plan, work_on
from tests.support.mirror import Mirror
from tests.support.stand_in import cut, refuse
from tests.support.web_graphs import CRAWL

pytestmark = pytest.mark.usefixtures("own_directory")

PATIENCE = PersonPatience("a file", 1)
SITES = [page(f"https://site{site}.de/{number}", "de") for site in range(4) for number in range(2)]


@pytest.fixture
def mirror(stand_in, configure, monkeypatch):
    publish_crawl(stand_in, SITES)
    monkeypatch.setattr("ingest.network.ranged_file._CRAWL_TAIL_BYTES", 8)  # or it would hold all of so small a file
    monkeypatch.setattr(politeness, "MIRROR_INTERVAL", 0.001)
    monkeypatch.setattr(client, "STALL_SECONDS", 0.3)
    server = Mirror(stand_in.files)
    configure(ATLAS_CC_MIRROR=server.address, ATLAS_COOL_DOWN_SECONDS=1)
    yield server
    server.close()


@pytest.fixture
def archive(mirror):
    return next(path for path in mirror.held if path.endswith(".warc.gz"))


def stored_rows(file):
    return pq.read_table(storage.address(file)).to_pylist()


def read(name):
    """All that a build would be made from."""
    dataset = work_on(add_sites(name, language="de"), [DirectoryPart, SiteChoice, Shard])
    (shard,) = dataset.shards.all()
    hosts = [stored_rows(part.file) for part in dataset.directory.parts.order_by("location")]
    found = shard.sha256, stored_rows(shard.page_table), hosts, list(dataset.sites.values_list("domain", "outcome"))
    dataset.delete()
    Directory.objects.filter(crawl=CRAWL).delete()
    return found


def records_from(server):
    return [request for request in server.requests if request.path.endswith(".warc.gz")]


def test_records_and_columns_come_from_it_and_each_file_is_resolved_once(name, stand_in, mirror):
    assert len(read(name)[1]) == len(SITES)
    assert records_from(stand_in) == []
    assert sorted(request.path for request in mirror.resolved()) == sorted(f"resolve/{path}" for path in mirror.held)
    for path in (path for path in mirror.held if path.endswith(".parquet")):
        assert (len(stand_in.requests_for(path)), len(mirror.requests_for(f"signed/{path}")) > 0) == (2, True)


def stall(handler):
    handler.server.release.wait(30)


def trickle(handler):
    rest = handler.send_file(0.01)
    with suppress(OSError):
        for byte in rest:
            handler.wfile.write(bytes([byte]))
            handler.server.release.wait(0.1)


def damage(mirror):
    mirror.held = {path: data[:4] + bytes(byte ^ 1 for byte in data[4:]) for path, data in mirror.held.items()}


def change_a_host(mirror):
    mirror.held = {path: data.replace(b"site0", b"site9") for path, data in mirror.held.items()}


def shorten(mirror):
    mirror.held = {path: data[:20] for path, data in mirror.held.items()}


FAULTS = {
    "lacks them": lambda mirror: mirror.held.clear(),
    "is away": lambda mirror: mirror.close(),
    "limits": lambda mirror: setattr(mirror, "limit", 2),
    "forbids": lambda mirror: setattr(mirror, "outage", refuse(403)),
    "fails": lambda mirror: setattr(mirror, "send", refuse(500)),
    "stalls": lambda mirror: setattr(mirror, "send", stall),
    "trickles": lambda mirror: setattr(mirror, "send", trickle),
    "cuts": lambda mirror: setattr(mirror, "send", cut()),
    "ignores ranges": lambda mirror: setattr(mirror, "send", cut(1, honour_range=False)),
    "has damaged files": damage,
    "has other hosts": change_a_host,
    "has shorter files": shorten,
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_result_is_the_same_whatever_it_does(name, stand_in, mirror, configure, fault):
    FAULTS[fault](mirror)
    with_mirror = read(name)
    assert Server.in_trouble() == []
    configure(ATLAS_CC_MIRROR="")
    assert with_mirror == read(name)


@pytest.mark.parametrize(("old", "new"), [(b"site1.de/0", b"site1.de/9"), (b"<p>", b"<b>")])
def test_a_whole_record_of_another_address_or_content_is_not_taken(name, stand_in, mirror, configure, old, new):
    path, start, length = publish_crawl(stand_in, SITES)["https://site1.de/0"]
    data = mirror.held[path]
    other = gzip.compress(gzip.decompress(data[start : start + length]).replace(old, new), 9)
    assert len(other) <= length
    mirror.held[path] = data[:start] + other.ljust(length, b"\0") + data[start + length :]
    with_mirror = read(name)
    assert {request.path for request in records_from(stand_in)} == {path}
    configure(ATLAS_CC_MIRROR="")
    assert with_mirror == read(name)


def test_a_real_records_bytes_give_the_digest_that_common_crawl_states(reference_data):
    data = (reference_data / "common-crawl" / "whirlwind.warc.gz").read_bytes()
    (record,) = [record for record in read_records([data]) if record.type == "response"]
    assert Capture(record.url, None, "", None, record.digest.removeprefix("sha1:")).is_in(record)


def test_an_address_that_has_expired_is_resolved_again(mirror, archive):
    for mirror.key in (0, 0, 1, 1):
        assert client.read(archive, 2, 9, PATIENCE) == mirror.held[archive][2:11]
    assert len(mirror.resolved()) == 2


def test_it_is_left_alone_for_as_long_as_its_limit_says(mirror, archive):
    mirror.limit = 0
    assert [client.read(archive, 0, 1, PATIENCE) for _ in range(3)] == [None] * 3
    rest = CrawlPace.objects.get(pk=CrawlPace.MIRROR)
    assert (len(mirror.requests), round((rest.resting_until - rest.asked_at).total_seconds(), -2)) == (1, 300)


def test_a_crawl_that_it_lacks_is_soon_asked_for_no_more(mirror, archive):
    assert not any(client.has(f"crawl-data/CC-MAIN-2019-04/{number}", PATIENCE) for number in range(9))
    assert (len(mirror.requests), client.has(archive, PATIENCE)) == (3, True)


def test_it_has_a_pace_of_its_own(mirror, configure, monkeypatch):
    configure(ATLAS_REQUEST_INTERVAL=3600)
    monkeypatch.setattr(politeness, "MIRROR_INTERVAL", 0.1)
    allowed = []
    for path in mirror.held:
        assert client.has(path, PATIENCE)
        allowed.append(CrawlPace.objects.get(pk=CrawlPace.MIRROR).asked_at)
    assert min((later - earlier).total_seconds() for earlier, later in pairwise(allowed)) >= 0.1


def test_it_gets_no_credentials(mirror, archive, configure, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login me password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    configure(ATLAS_CC_MIRROR=mirror.address.replace("//", "//me:secret@"))
    assert client.has(archive, PATIENCE)
    assert [request.signature for request in mirror.requests] == [None, None]


def test_the_estimate_says_which_server_will_be_used(name, mirror, configure):
    def said():
        return " ".join(plan(name, SitesRequest(CRAWL, language="de")).cost())

    said()  # which stores the lists
    configure(ATLAS_REQUEST_INTERVAL=0.55)
    assert all(words in said() for words in ("and 12 minutes", "pages come from Common Crawl's mirror", "From Common"))
    for path in mirror.held:
        client.distrust(path)
    assert all(words in said() for words in ("and 37 minutes", f"mirror does not serve {CRAWL} now", "every 0.55 s"))
    configure(ATLAS_CC_MIRROR="")
    assert "mirror" not in said()


@pytest.mark.parametrize(
    ("server", "mirror_set", "used"),
    [
        ("", "", "https://huggingface.co/buckets/commoncrawl/commoncrawl/resolve"),
        ("", "none", ""),
        ("s3://commoncrawl", "", ""),
        ("http://127.0.0.1:9", "http://127.0.0.1:9/other/", "http://127.0.0.1:9/other"),
    ],
)
def test_by_default_only_common_crawls_own_server_has_a_mirror(monkeypatch, server, mirror_set, used):
    monkeypatch.setenv("ATLAS_CC_URL", server)
    monkeypatch.setenv("ATLAS_CC_MIRROR", mirror_set)
    assert runpy.run_path(settings.__file__)["ATLAS_CC_MIRROR"] == used
