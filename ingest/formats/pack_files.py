"""What is known of a pack before it is looked into."""

from ingest.errors import InputError

EXTENSION = ".atlas"
MAX_BYTES = 2**38


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_BYTES // 2**30} GiB for a pack.")
