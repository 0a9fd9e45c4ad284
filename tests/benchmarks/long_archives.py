"""Archives of any length. Gzip files can be joined end to end, and so can WARC files."""

import zlib
from itertools import cycle


def write_long_archive(warcs, path, megabytes):
    parts = cycle(warcs)
    with path.open("wb") as file:
        while file.tell() < megabytes * 1e6:
            file.write(next(parts).read_bytes())
    return path


def write_recaptures(archives, path, times):
    """One archive in which every page counts so many times. With the files' own headers, it would count once."""
    records = b"".join(_after_first_member(archive.read_bytes()) for archive in archives)
    with path.open("wb") as file:
        file.writelines([records] * times)
    return path


def _after_first_member(data):
    first = zlib.decompressobj(wbits=31)
    assert b"WARC-Type: warcinfo" in first.decompress(data)
    return first.unused_data


def linked_copies(path, count):
    """More names for one file, since a dataset reads each source once."""
    copies = [path.with_name(f"{number}-{path.name}") for number in range(count)]
    for copy in copies:
        copy.hardlink_to(path)
    return copies
