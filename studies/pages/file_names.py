"""What a download is called."""

import hashlib
from collections.abc import Mapping

from django.utils.text import slugify

_MOST_CHARACTERS = 60  # of the filters


def file_name(dataset: str, subject: str, given: Mapping[str, str], extension: str) -> str:
    parts = [dataset, subject]
    if filters := sorted(given.items()):
        words = slugify(" ".join(f"{name} {value}" for name, value in filters))
        parts += [words[:_MOST_CHARACTERS].rstrip("-"), digest_of(given)]
    return f"{'-'.join(parts)}.{extension}"


def digest_of(given: Mapping[str, str]) -> str:
    """It tells filters apart, whose words lose signs, other scripts and their end in a name."""
    return hashlib.sha256(repr(sorted(given.items())).encode()).hexdigest()[:6]
