"""WACZ and Zstandard, held to what gzip does."""

import gzip
import tracemalloc
import zipfile
from functools import partial
from itertools import accumulate, chain, repeat
from random import Random

import pytest
from backports import zstd

from ingest.formats.archives.record import DamagedArchiveError, UnusableFileError
from ingest.formats.archives.records import read_records
from tests.support.archives import gzipped, read, record, response, wat_records
from tests.support.packages import ZIP_STYLES, skippable, wacz, zipped, zstd_frames

URLS = [f"http://p.com/{number}" for number in range(3)]
# Each holds the mark that ends a file in a zip.
RECORDS = [response(f"<p>PK\7\x08 {Random(url).randbytes(40).hex()}</p>", url) for url in URLS]
DICTIONARY = zstd.train_dict([response(f"<p>{number**9}</p>", f"http://p.com/{number}") for number in range(300)], 1000)
FRAMES, FRAMES_WITH_DICTIONARY = zstd_frames(RECORDS), b"".join(zstd_frames(RECORDS, DICTIONARY))
PACKINGS = {
    "frames": b"".join(FRAMES),
    "one frame": zstd.compress(b"".join(RECORDS)),
    "dictionary": skippable(DICTIONARY.dict_content) + FRAMES_WITH_DICTIONARY,
    "packed dictionary": skippable(zstd.compress(DICTIONARY.dict_content)) + FRAMES_WITH_DICTIONARY,
    "other skippable frames": b"".join(skippable(b"note", 0x50) + frame for frame in FRAMES),
    "a WACZ of WACZ": zipped({"a.wacz": wacz(RECORDS[0]), "b.wacz": wacz(*FRAMES[1:])}, streamed=True),
    "a zipped folder": zipped(
        {"c/a.WARC": b"".join(RECORDS), "__MACOSX/c/._a.WARC": b"\0\5", "c/empty.warc": b"", "archive/a.cdx": b"CDX"}
    ),
} | {f"WACZ {style}": wacz(gzipped(RECORDS[:1]), b"".join(RECORDS[1:]), style=style) for style in ZIP_STYLES}


def outcome(data, chunk=2**16):
    urls = []
    try:
        for one in read_records(data[start : start + chunk] for start in range(0, len(data), chunk)):
            urls.append(one.url)
    except DamagedArchiveError as error:
        return urls, str(error)
    return urls, ""


@pytest.mark.parametrize("packing", PACKINGS)
def test_every_packing_gives_the_pages_of_the_plain_file(packing):
    archive, pages = read(PACKINGS[packing])
    assert (pages, archive.damage) == (read(b"".join(RECORDS))[1], "")
    assert [outcome(PACKINGS[packing], chunk) for chunk in (1, 7, 100)] == [(URLS, "")] * 3


def test_a_zstandard_file_cut_inside_a_frame_is_damaged_and_keeps_the_records_before():
    data, ends = PACKINGS["frames"], list(accumulate(map(len, FRAMES)))
    for length in set(range(4, len(data))) - set(ends):
        urls, damage = outcome(data[:length])
        assert damage == f"the file is cut at byte {length}, inside Zstandard data"
        assert len(urls) - sum(end <= length for end in ends) in (0, 1), length


def test_corrupt_zstandard_bytes_never_become_a_record():
    for position in range(len(FRAMES[0]) + 10, len(FRAMES[0]) + len(FRAMES[1])):
        data = bytearray(PACKINGS["frames"])
        data[position] ^= 0x10
        assert outcome(bytes(data)) == (URLS[:1], f"the Zstandard data at byte {len(FRAMES[0])} is corrupt"), position


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (PACKINGS["dictionary"][:500], "cut inside its Zstandard dictionary"),
        (skippable(bytes(2**25 + 1)), "dictionary is over the limit of 32 MiB"),
        (skippable(zstd.compress(bytes(2**26))), "dictionary is over the limit of 32 MiB"),
        (FRAMES_WITH_DICTIONARY, "is corrupt"),
        (b"\x28\xb5\x2f\xfd\0\xa0" + bytes(9), "needs a window of over 128 MiB"),
        (zipped({"a.warc": RECORDS[0]}, zipfile.ZIP_BZIP2), "other than Deflate, so unpack the file first"),
        (zipped({"archive/a": b"<html>"}), "'archive/a' is not a WARC"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_packing_that_cannot_be_read_names_the_cause(data, cause):
    assert cause in outcome(data)[1]


def test_a_zip_with_no_archive_or_with_pages_behind_a_wat_is_refused():
    with pytest.raises(UnusableFileError, match="both WAT records and full pages"):
        read(zipped({"a.wat": gzipped(wat_records()), "a.warc": RECORDS[0]}))
    with pytest.raises(UnusableFileError, match="zip with no WARC"):
        read(zipped({"notes.txt": RECORDS[0]}))


@pytest.mark.parametrize("style", ZIP_STYLES)
def test_a_wacz_cut_before_its_directory_is_damaged_and_keeps_the_records_before(style):
    data, counts = wacz(gzipped(RECORDS[:1]), gzipped(RECORDS[1:]), style=style), []
    for length in range(4, data.index(b"PK\1\2")):
        urls, damage = outcome(data[:length], chunk=300)
        assert f"the package is cut at byte {length}" in damage, length
        assert urls == URLS[: len(urls)]
        counts.append(len(urls))
    assert (counts, set(counts)) == (sorted(counts), {0, 1, 2, 3})


def test_a_damaged_archive_in_a_wacz_does_not_cost_the_next():
    urls, damage = outcome(wacz(gzipped(RECORDS[:2])[:-40], RECORDS[2]))
    assert (urls, damage.startswith("in 'archive/data-0.warc.gz', the file is cut")) == ([URLS[0], URLS[2]], True)


@pytest.mark.parametrize("style", ZIP_STYLES)
@pytest.mark.parametrize("pack", [bytes, zstd.compress], ids=["plain", "Zstandard with no checksum"])
def test_no_record_of_a_member_that_fails_its_checksum_is_read(style, pack):
    member = pack(RECORDS[1] + response(Random(0).randbytes(3000), URLS[1]))
    data = bytearray(wacz(RECORDS[0], member, RECORDS[2], style=style))
    data[data.index(b"archive/data-1") + 2000] ^= 1
    fault = "in 'archive/data-1.warc.gz', its bytes do not match their checksum"
    assert outcome(bytes(data), chunk=100) == ([URLS[0], URLS[2]], fault)
    assert outcome(zipped({"inner.wacz": bytes(data)}))[0] == [URLS[0], URLS[2]]


@pytest.mark.parametrize("pack", [partial(gzip.compress, compresslevel=0), lambda data: zstd_frames([data])[0]])
def test_a_file_that_is_compressed_as_a_whole_waits_for_its_checksum_however_large(pack, monkeypatch):
    monkeypatch.setattr("ingest.formats.archives.decompression.HELD_BYTES", 1000)
    data = bytearray(pack(b"".join(response(Random(url).randbytes(10**5), url) for url in URLS)))
    assert outcome(bytes(data * 2)) == (URLS * 2, "")
    assert outcome(bytes(data[:-1000]))[0] == URLS[:2]
    data[5000] ^= 1
    urls, damage = outcome(bytes(data))
    assert (urls, damage.endswith("data at byte 0 is corrupt")) == ([], True)


@pytest.mark.parametrize("pack", [partial(gzip.compress, compresslevel=1), zstd.compress], ids=["gzip", "zstd"])
@pytest.mark.parametrize("seed", range(6))
def test_a_large_record_among_small_ones_costs_none_of_them(pack, seed, monkeypatch):
    monkeypatch.setattr("ingest.formats.archives.decompression.HELD_BYTES", 2**18)
    draw = Random(seed)
    sizes = [draw.randrange(60_000), 2**18 + draw.randrange(2**16), *[30_000] * 5]
    data = b"".join(pack(response(draw.randbytes(size))) for size in sizes)
    assert len(list(read_records([data]))) == len(sizes)


def test_changed_packages_end_in_records_damage_or_a_refusal():
    random, endings = Random(3), set()
    for data in list(PACKINGS.values()) * 100:
        changed = bytearray(data)
        changed[random.randrange(len(data))] = random.randrange(256)
        try:
            endings.add("damaged" if outcome(bytes(changed))[1] else "whole")
        except UnusableFileError:
            endings.add("refused")
    assert endings == {"whole", "damaged", "refused"}


@pytest.mark.slow
@pytest.mark.parametrize("packing", ["Zstandard", "deflated", "stored"])
def test_a_large_file_is_read_in_constant_memory(packing):
    block = record("metadata", bytes(2**20))
    if packing == "stored":
        head = zipped({"a.warc": b""}, streamed=True).partition(b"PK\7\x08")[0]
        chunks = chain([head], repeat(block, 100))
    else:
        chunks = [zstd.compress(block * 100) if packing == "Zstandard" else zipped({"a.warc": block * 100}, 8)]
    records = read_records(chunks)
    tracemalloc.start()
    try:
        assert all(len(next(records).block) == 2**20 for _ in range(100))
        assert tracemalloc.get_traced_memory()[1] < 40 * 2**20
    finally:
        tracemalloc.stop()
