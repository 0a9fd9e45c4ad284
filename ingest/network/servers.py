"""Which server an address or a job belongs to, and what people are told about it."""

from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import Q

from ingest.models import DirectoryPart, Server, Shard, SiteChoice

# Stored in place of the host, so that a dataset outlives a change of ATLAS_CC_URL.
COMMON_CRAWL = "commoncrawl:"
HTTP = ("http://", "https://")
S3 = "s3://"
DOWNLOADING_JOBS = (Shard, DirectoryPart, SiteChoice)


def server_name(url: str) -> str:
    """Its host and port, or its bucket's URL."""
    return (S3 if url.startswith(S3) else "") + urlsplit(url).netloc.rpartition("@")[2]


def is_common_crawl(url: str) -> bool:
    """Its web servers, that is. S3 needs no sparing."""
    is_configured = url.startswith((f"{settings.ATLAS_CC_URL}/", settings.ATLAS_CRAWL_LIST_URL))
    return url.startswith(HTTP) and (is_configured or f".{urlsplit(url).hostname}".endswith(".commoncrawl.org"))


def located_on(*servers: Server) -> Q:
    """The jobs that download from these servers."""
    found = Q(pk__in=[])
    for server in servers:
        if server.name == server_name(settings.ATLAS_CC_URL):
            found |= Q(location__startswith=COMMON_CRAWL)
        for scheme in [""] if server.name.startswith(S3) else HTTP:
            found |= Q(location__startswith=f"{scheme}{server}/")
        found |= Q(location__startswith="http", location__contains=f"@{server}/")
    return found


def familiar_name(server: Server) -> str:
    is_crawl = server.name in map(server_name, (settings.ATLAS_CC_URL, settings.ATLAS_CRAWL_LIST_URL))
    return "Common Crawl" if is_crawl else server.name


def describe_wait(server: Server) -> str:
    return (
        f"Waiting for {familiar_name(server)} since {server.trouble_since:%Y-%m-%d %H:%M} UTC: {server.cause}. "
        "The download will go on by itself."
    )
