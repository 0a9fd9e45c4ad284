"""How long downloads from Common Crawl take."""

from django.conf import settings

from ingest.models import CrawlPace

USUAL_BYTES_A_SECOND = 100e6 / 8
UNPACED_REQUEST_SECONDS = 0.1


def request_interval() -> float:
    """The seconds between requests. S3 gets no pause."""
    return settings.ATLAS_REQUEST_INTERVAL if settings.ATLAS_CC_URL.startswith("http") else 0


def download_seconds(size: float) -> float:
    return size / (_last_speed() or USUAL_BYTES_A_SECOND)


def assumed_speed() -> str:
    """It follows "at"."""
    speed = _last_speed()
    return f"the last measured {describe_speed(speed)}" if speed else describe_speed(USUAL_BYTES_A_SECOND)


def note_speed(bytes_a_second: float) -> None:
    CrawlPace.objects.filter(pk=CrawlPace.of(CrawlPace.COMMON_CRAWL).pk).update(bytes_a_second=bytes_a_second)


def _last_speed() -> float | None:
    return CrawlPace.objects.filter(pk=CrawlPace.COMMON_CRAWL).values_list("bytes_a_second", flat=True).first()


def describe_speed(bytes_a_second: float) -> str:
    megabits = bytes_a_second * 8 / 1e6
    return f"{megabits:,.0f} Mbit/s" if megabits >= 10 else f"{megabits:.2g} Mbit/s"


def describe_duration(seconds: float) -> str:
    if seconds < 90 * 60:
        return "a minute" if seconds < 90 else f"{seconds / 60:.0f} minutes"
    return f"{seconds / 3600:.1f} hours"
