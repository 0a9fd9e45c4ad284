"""How long downloads from Common Crawl take."""

from django.conf import settings

BYTES_A_SECOND = 100e6 / 8  # the 100 Mbit/s that estimates assume


def request_interval() -> float:
    """The seconds between requests. S3 gets no pause."""
    return settings.ATLAS_REQUEST_INTERVAL if settings.ATLAS_CC_URL.startswith("http") else 0


def describe_duration(seconds: float) -> str:
    if seconds < 90 * 60:
        return "a minute" if seconds < 90 else f"{seconds / 60:.0f} minutes"
    return f"{seconds / 3600:.1f} hours"
