"""The environment variables, each declared once with its default and its line in the manual."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from django.core.exceptions import ImproperlyConfigured


class Option(NamedTuple):
    parse: Callable[[str], Any]
    default: str | None  # None when there is none, or it is worked out as the help says
    help: str


def _path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def _starting_with(*starts: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if not text.startswith(starts):
            raise ValueError(f"something that starts with {' or '.join(starts)}")
        return text.rstrip("/")

    return parse


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ValueError("a whole number")
    return int(text)


def _positive_count(text: str) -> int:
    if not _count(text):
        raise ValueError("1 or more")
    return int(text)


def _seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not float(text):
        raise ValueError("a number of seconds above zero")
    return float(text)


OPTIONS = {
    "ATLAS_HOME": Option(_path, None, "Where everything is kept. By default, the user's data folder."),
    "ATLAS_CC_URL": Option(
        _starting_with("http://", "https://", "s3://"),
        None,
        "Common Crawl's data host, by default `https://data.commoncrawl.org`. When set to an http(s) URL, "
        "`collinfo.json` is read from it too. Inside AWS, use `s3://commoncrawl`.",
    ),
    "ATLAS_LANGUAGE_MODEL": Option(
        str, None, "Path or URL of a fastText model. By default `lid.176.ftz`, downloaded once."
    ),
    "ATLAS_BROKER_URL": Option(
        _starting_with("redis://", "rediss://"), None, "A Redis URL. With it, only `worker` starts workers."
    ),
    "ATLAS_DATABASE_URL": Option(
        _starting_with("postgres://", "postgresql://"), None, "A PostgreSQL URL. By default, SQLite in `ATLAS_HOME`."
    ),
    "ATLAS_STORAGE_URL": Option(
        _starting_with("/", "file://", "s3://"),
        None,
        "A shared folder or an `s3://` URL. By default, `store` in `ATLAS_HOME`.",
    ),
    "ATLAS_PUBLIC_URL": Option(
        _starting_with("http://", "https://"),
        None,
        "The site's address behind a reverse proxy. An https one turns on all HTTPS settings.",
    ),
    "ATLAS_SECRET_KEY": Option(str, None, "Django's secret key. By default, generated once in `ATLAS_HOME`."),
    "ATLAS_IMPORT_FOLDER": Option(
        _path, None, "The only folder whose files the admin offers. By default, `import` in `ATLAS_HOME`."
    ),
    "ATLAS_LIBRARY_RULES": Option(
        _path, None, "A file of [library rules](library-rules.md) to add to the bundled ones."
    ),
    "ATLAS_PLATFORM_LIST": Option(
        _path, None, "A file of hosts to add to the platform list: one host or `*.domain` on each line."
    ),
    "ATLAS_READERS": Option(
        _positive_count, None, "Workers that read archives, on each machine. By default, one for each core."
    ),
    "ATLAS_MAX_CONNECTIONS": Option(_positive_count, "10", "Connections to one server, for the whole fleet."),
    "ATLAS_MEMORY_MB": Option(
        _positive_count, "4096", "Memory for one index build or study. All requests together get half as much."
    ),
    "ATLAS_QUERY_SECONDS": Option(
        _seconds, "15", "The time limit on a query for a page. An export gets 20 times as long for its first row."
    ),
    "ATLAS_LEASE_SECONDS": Option(
        _seconds, "60", "How long a silent worker keeps its job. A download counts as stalled after half of it."
    ),
    "ATLAS_COOL_DOWN_SECONDS": Option(
        _seconds, "1", "The first wait after a server refuses or an attempt fails. It then doubles."
    ),
    "ATLAS_VISITOR_MAX_FILES": Option(_count, "64", "The largest sample in a visitor's study."),
    "ATLAS_VISITOR_MAX_REPEATS": Option(_count, "5", "The most repeats in a visitor's study."),
    "ATLAS_VISITOR_MAX_WAITING": Option(_count, "3", "Visitors' studies that may wait or run at once. 0 allows none."),
    "ATLAS_IMAGES_PER_MINUTE": Option(
        _positive_count, "240", "Images that one visitor's address may have rendered in a minute."
    ),
}


def read_option(name: str) -> Any:
    option = OPTIONS[name]
    text = os.environ.get(name) or option.default
    try:
        return option.parse(text) if text else None
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} must be {error}.") from None
