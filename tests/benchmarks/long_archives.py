"""Archives of any length. Gzip files can be joined end to end, and so can WARC files."""

from itertools import cycle


def write_long_archive(warcs, path, megabytes):
    parts = cycle(warcs)
    with path.open("wb") as file:
        while file.tell() < megabytes * 1e6:
            file.write(next(parts).read_bytes())
    return path


def linked_copies(path, count):
    """More names for one file, since a dataset reads each source once."""
    copies = [path.with_name(f"{number}-{path.name}") for number in range(count)]
    for copy in copies:
        copy.hardlink_to(path)
    return copies
