"""What a download is called."""

import hashlib
from collections.abc import Mapping

from django.utils.text import slugify

_MOST_CHARACTERS = 60  # of the filters


def file_name(dataset: str, subject: str, given: Mapping[str, str], extension: str) -> str:
    """The filters are told apart by a digest, since their words lose signs, other scripts and their end."""
    parts = [dataset, subject]
    if filters := sorted(given.items()):
        words = slugify(" ".join(f"{name} {value}" for name, value in filters))
        parts += [words[:_MOST_CHARACTERS].rstrip("-"), hashlib.sha256(repr(filters).encode()).hexdigest()[:6]]
    return f"{'-'.join(parts)}.{extension}"
