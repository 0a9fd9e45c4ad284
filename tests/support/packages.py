"""WACZ and Zstandard files, in each of the ways that their tools write them."""

import io
import zipfile

from backports import zstd

ZIP_STYLES = [
    (method, streamed, large)
    for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    for streamed in (False, True)
    for large in (False, True)
]


class _Pipe(io.BytesIO):
    """With no way back, a zip's writer puts each size after its file."""

    def seek(self, *_):
        raise OSError


def zipped(files, method=zipfile.ZIP_STORED, streamed=False, large=False):
    target = _Pipe() if streamed else io.BytesIO()
    with zipfile.ZipFile(target, "w") as package:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.compress_type = method
            with package.open(entry, "w", force_zip64=large) as file:
                file.write(data)
    return target.getvalue()


def wacz(*archives, style=()):
    files = {f"archive/data-{number}.warc.gz": data for number, data in enumerate(archives)}
    return zipped(
        {"indexes/index.cdx": b"com,p)/ 2020 {}\n", "archive/": b"", **files, "datapackage.json": b"{}"}, *style
    )


def skippable(data, last=0x5D):
    return bytes([last]) + b"\x2a\x4d\x18" + len(data).to_bytes(4, "little") + data


def zstd_frames(records, dictionary=None):
    options = {zstd.CompressionParameter.checksum_flag: 1}
    return [zstd.compress(one, options=options, zstd_dict=dictionary) for one in records]
