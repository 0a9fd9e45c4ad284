"""The environment variables, each declared once with its default and its line in the manual."""

import os
import re
import sys
from functools import partial
from pathlib import Path
from typing import Any

from django import forms
from django.core.exceptions import ImproperlyConfigured, ValidationError


class _Path(forms.Field):
    def to_python(self, value: Any) -> Path:
        return Path(value).expanduser().resolve()


class _ListFile(_Path):
    def __init__(self, help_text: str) -> None:
        super().__init__(help_text=f"{help_text} A dataset keeps it until another, or `none`, is named.")

    def to_python(self, value: Any) -> Any:
        return value if value == "none" else super().to_python(value)


class _Address(forms.RegexField):
    def __init__(self, *starts: str, word: str = "", help_text: str) -> None:
        expected = f"{word}, or " * bool(word) + f"something that starts with {' or '.join(starts)}"
        super().__init__(
            f"^({'|'.join(map(re.escape, starts))}|{word}$)",
            help_text=help_text,
            error_messages=_must_be(expected),
        )

    def clean(self, value: Any) -> str:
        return str(super().clean(value)).rstrip("/")


def _must_be(expected: str) -> dict[str, Any]:
    """Django's own messages are translated, which needs the settings that are still being read."""
    return dict.fromkeys(["invalid", "min_value"], expected)


_text = partial(forms.CharField, strip=False)
_count = partial(forms.IntegerField, min_value=0, error_messages=_must_be("a whole number"))
_positive_count = partial(_count, min_value=1, error_messages=_must_be("a whole number") | {"min_value": "1 or more"})
_pause = partial(forms.FloatField, min_value=0, error_messages=_must_be("a number of seconds"))
_seconds = partial(_pause, min_value=sys.float_info.min, error_messages=_must_be("a number of seconds above zero"))

OPTIONS: dict[str, forms.Field] = {
    "ATLAS_HOME": _Path(help_text="Where everything is kept. By default, the user's data folder."),
    "ATLAS_CC_URL": _Address(
        "http://",
        "https://",
        "s3://",
        help_text="Common Crawl's data host, by default `https://data.commoncrawl.org`. If it is another http(s) URL, "
        "`collinfo.json` and `graphinfo.json` are read from it too. Inside AWS, use `s3://commoncrawl`.",
    ),
    "ATLAS_CC_MIRROR": _Address(
        "http://",
        "https://",
        word="none",
        help_text="A second address for Common Crawl's paths, or `none`. By default Common Crawl's own "
        "[mirror](operations.md#the-mirror), or `none` if `ATLAS_CC_URL` names another server.",
    ),
    "ATLAS_CC_ACCESS_KEY_ID": _text(
        help_text="An AWS key for `s3://commoncrawl` alone. With it, `AWS_ENDPOINT_URL` does not apply to that bucket."
    ),
    "ATLAS_CC_SECRET_ACCESS_KEY": _text(help_text="That key's secret."),
    "ATLAS_CC_S3_ENDPOINT": _Address(
        "http://", "https://", help_text="The S3 endpoint for `s3://commoncrawl` alone, such as a VPC endpoint."
    ),
    "ATLAS_LANGUAGE_MODEL": _text(
        help_text="Path or URL of a fastText model. By default `lid.176.ftz`, downloaded once."
    ),
    "ATLAS_BROKER_URL": _Address(
        "redis://", "rediss://", help_text="A Redis URL. With it, only `worker` starts workers."
    ),
    "ATLAS_DATABASE_URL": _Address(
        "postgres://", "postgresql://", help_text="A PostgreSQL URL. By default, SQLite in `ATLAS_HOME`."
    ),
    "ATLAS_STORAGE_URL": _Address(
        "/",
        "file://",
        "s3://",
        help_text="A shared folder or an `s3://` URL. By default, `store` in `ATLAS_HOME`.",
    ),
    "ATLAS_SPARK_URL": _Address(
        "sc://", help_text="A Spark Connect address, `sc://HOST:PORT`. With it, [builds run there](whole-crawl.md)."
    ),
    "ATLAS_PUBLIC_URL": _Address(
        "http://",
        "https://",
        help_text="The site's address behind a reverse proxy. An https one turns on all HTTPS settings.",
    ),
    "ATLAS_SECRET_KEY": _text(help_text="Django's secret key. By default, generated once in `ATLAS_HOME`."),
    "ATLAS_IMPORT_FOLDER": _Path(
        help_text="The only folder whose files the admin offers. By default, `import` in `ATLAS_HOME`."
    ),
    "ATLAS_LIBRARY_RULES": _ListFile(
        help_text="A file of [library rules](library-rules.md) to add to the bundled ones."
    ),
    "ATLAS_PLATFORM_LIST": _ListFile(
        help_text="A file of hosts to add to the platform list: one host or `*.domain` on each line."
    ),
    "ATLAS_ASSET_LIST": _ListFile(
        help_text="A file of hosts to add to the asset list of web graphs, in the same form."
    ),
    "ATLAS_OWNER_LIST": _ListFile(help_text="A file of [script owners](javascript.md#third-parties) to add."),
    "ATLAS_READERS": _positive_count(
        help_text="Workers that read archives, on each machine. By default, one for each core."
    ),
    "ATLAS_MAX_CONNECTIONS": _positive_count(
        initial=10, help_text="Requests open at once to one web server, for the whole fleet."
    ),
    "ATLAS_REQUEST_INTERVAL": _pause(
        initial=0.55, help_text="Seconds between requests to Common Crawl over HTTP, for the whole fleet."
    ),
    "ATLAS_MEMORY_MB": _positive_count(
        initial=4096,
        help_text="Memory for one index build or study. Pages together get half as much, and so do large downloads.",
    ),
    "ATLAS_EXPORT_CACHE_MB": _positive_count(
        initial=10240,
        help_text="Disk for [large downloads](operations.md#downloads-and-images). A larger file is refused.",
    ),
    "ATLAS_QUERY_SECONDS": _seconds(
        initial=15, help_text="The time limit on a query for a page. An export gets 20 times as long for its first row."
    ),
    "ATLAS_LEASE_SECONDS": _seconds(
        initial=60, help_text="How long a silent worker keeps its job. A download counts as stalled after half of it."
    ),
    "ATLAS_COOL_DOWN_SECONDS": _seconds(
        initial=1, help_text="The first wait after a server refuses or an attempt fails. It then doubles."
    ),
    "ATLAS_VISITOR_MAX_FILES": _count(initial=64, help_text="The largest sample in a visitor's study."),
    "ATLAS_VISITOR_MAX_REPEATS": _count(initial=5, help_text="The most repeats in a visitor's study."),
    "ATLAS_VISITOR_MAX_WAITING": _count(
        initial=3, help_text="Visitors' studies that may wait or run at once. 0 allows none."
    ),
    "ATLAS_VISITOR_MAX_STUDIES": _count(
        initial=1000, help_text="Visitors' studies that the site stores in all. Past it, new ones are refused."
    ),
    "ATLAS_IMAGES_PER_MINUTE": _positive_count(
        initial=240, help_text="Images that one visitor's address may have rendered in a minute."
    ),
}


def read_option(name: str) -> Any:
    field = OPTIONS[name]
    value = os.environ.get(name) or field.initial
    try:
        return None if value is None else field.clean(value)
    except ValidationError as error:
        raise ImproperlyConfigured(f"{name} must be {error.messages[0]}.") from None
