"""What a domain graph has so far: its files in pieces, and then the tables that all its versions share."""

import re
from typing import NamedTuple, Self

import msgspec
from django.db.models import QuerySet

from ingest.commoncrawl.catalogue import Release
from ingest.commoncrawl.domain_graphs import domain_file
from ingest.models import Dataset, Shard
from ingest.sources.source import Source

PIECE_BYTES = 2**27  # as much as a killed worker loses, and a pause waits for

_RANGE = re.compile(r"(.+)#bytes=(\d+)-(\d+)")


class Published(msgspec.Struct):
    """One of the three files, as the server stated it. Every piece must be of that version."""

    size: int
    validator: str


class Piece(NamedTuple):
    """A shard is a range of one file's bytes, which means nothing until the file is whole."""

    location: str  # of the file
    start: int
    stop: int

    @classmethod
    def of(cls, shard: Shard) -> Self:
        location, start, stop = _RANGE.findall(shard.location)[0]
        return cls(location, int(start), int(stop))


class Held(msgspec.Struct):
    release: Release
    files: dict[str, Published]
    tables: dict[str, str] = {}  # their names in storage

    @classmethod
    def by(cls, dataset: Dataset) -> Self:
        return msgspec.convert(dataset.particulars, cls)

    def store(self, dataset: Dataset) -> None:
        dataset.update(particulars=msgspec.to_builtins(self))

    def source(self, file: str) -> Source:
        return domain_file(self.release.id, file)

    def shards(self, dataset: Dataset, file: str) -> QuerySet[Shard]:
        return dataset.shards.filter(location__startswith=f"{self.source(file).location}#").order_by("position")

    def new_shards(self, dataset: Dataset, file: str) -> list[Shard]:
        source, size = self.source(file), self.files[file].size
        count = len(starts := range(0, size, PIECE_BYTES))
        return [
            Shard(
                dataset=dataset,
                location=f"{source.location}#bytes={start}-{min(start + PIECE_BYTES, size)}",
                source=source.name + f" (piece {number:0{len(str(count))}} of {count})" * (count > 1),
                position=number,
            )
            for number, start in enumerate(starts, 1)
        ]
