"""What a step is, and the workspace that runs steps.

A build has three phases, so that its cost grows in line with the data and most of it fits in memory:

1. Page tables are read a batch of shards at a time, and their rows are dealt into groups by the page's domain.
2. The groups are counted one at a time. No domain spans two groups, so counts of distinct pages and of
   distinct domains both add up across them. Whatever a site repeats on its pages meets in one group.
3. The remaining steps merge those counts.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

import pyarrow as pa

from studies.building.inputs import Inputs
from studies.engine import Connection, literal, parquet

GROUP_PAGES = 500_000
_MAX_GROUPS = 256  # each batch writes a file for each group; past this, groups grow and spill to disk

_FAST = "FORMAT parquet, COMPRESSION snappy, DICTIONARY_SIZE_LIMIT 0"
_SMALL = "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1"


class Output(Enum):
    BATCH = auto()  # a file for each batch of shards; later steps see them as one table
    DEALT = auto()  # made for each batch, and dealt into the groups by its column `domain`
    GROUP = auto()  # in memory, for this group's later steps
    PARTIAL = auto()  # a file for each group; merging steps see them as one table
    SCRATCH = auto()  # for later merging steps
    INDEX = auto()  # part of the build


@dataclass(frozen=True)
class _GroupPass:
    consumes: Sequence[str]
    steps: Sequence["Step"]


@dataclass(frozen=True)
class Step:
    name: str
    output: Output
    make: str | Callable[[Connection, Inputs], pa.Table] | _GroupPass

    @property
    def is_per_batch(self) -> bool:
        return self.output in (Output.BATCH, Output.DEALT)


def for_each_group(consumes: Sequence[str], *steps: Step) -> Step:
    """Run GROUP and PARTIAL steps on each group's rows of some DEALT or PARTIAL tables, then delete those."""
    return Step(f"groups of {', '.join(consumes)}", Output.PARTIAL, _GroupPass(consumes, steps))


class Workspace:
    def __init__(self, connection: Connection, inputs: Inputs, folder: Path, check_claim: Callable[[], None]) -> None:
        self.index_folder = folder / "index"
        self.index_folder.mkdir()
        self._connection, self._inputs, self._folder = connection, inputs, folder
        self._check_claim = check_claim
        self._group_count = min(1 + sum(shard.pages for shard in inputs.finished) // GROUP_PAGES, _MAX_GROUPS)
        self._part = 0  # the batch or group in hand
        self._files: defaultdict[str, defaultdict[int, list[Path]]] = defaultdict(lambda: defaultdict(list))

    def open_batch(self, first_shard: int, page_tables: Sequence[str]) -> None:
        """Define `captured`. A page's number orders it by shard, then by its place in the archive."""
        self._part = first_shard
        shard = f"({first_shard} + file_index)"
        self._define(
            "captured",
            f"""SELECT {shard}::INTEGER AS shard, ({shard}::BIGINT << 32) + file_row_number AS page, *
                FROM {parquet(page_tables)}""",
        )

    def close_batches(self, steps: Sequence[Step]) -> None:
        for step in steps:
            if step.output == Output.BATCH:
                self._show_all(step.name)

    def run(self, step: Step) -> None:
        self._check_claim()
        if isinstance(step.make, _GroupPass):
            self._run_for_each_group(step.make.steps, step.make.consumes)
        elif isinstance(step.make, str):
            self._write(step, step.make)
        else:
            self._connection.register("computed", step.make(self._connection, self._inputs))
            self._write(step, "FROM computed")
            self._connection.unregister("computed")

    def _run_for_each_group(self, steps: Sequence[Step], consumes: Sequence[str]) -> None:
        for group in range(self._group_count):
            self._part = group
            for name in consumes:
                self._define(name, f"FROM {parquet(self._files[name][group])}")
            for step in steps:
                self.run(step)
            for step in steps:
                if step.output == Output.GROUP:
                    self._connection.execute(f"DROP TABLE {step.name}")
        for step in steps:
            if step.output == Output.PARTIAL:
                self._show_all(step.name)
        for name in consumes:
            self._discard(name)

    def _write(self, step: Step, query: str) -> None:
        if step.output == Output.GROUP:
            self._connection.execute(f"CREATE TABLE {step.name} AS {query}")
        elif step.output == Output.DEALT:
            self._deal(step.name, query)
        elif step.output in (Output.BATCH, Output.PARTIAL):
            file = self._folder / f"{step.name}-{self._part}.parquet"
            self._copy(query, file, _FAST)
            self._files[step.name][self._part].append(file)
        else:
            kept = step.output == Output.INDEX
            file = (self.index_folder if kept else self._folder) / f"{step.name}.parquet"
            self._copy(query, file, _SMALL if kept else _FAST)
            self._define(step.name, f"FROM {parquet([file])}")

    def _deal(self, name: str, query: str) -> None:
        groups = self._files[name]
        if not groups:  # a group that gets no rows still needs the columns
            self._copy(f"FROM ({query}) LIMIT 0", empty := self._folder / f"{name}.parquet", _FAST)
            groups.update({group: [empty] for group in range(self._group_count)})
        folder = self._folder / f"{name}-{self._part}"
        numbered = f"SELECT *, hash(domain) % {self._group_count} AS part FROM ({query})"
        self._copy(numbered, folder, f"{_FAST}, PARTITION_BY part")
        for file in folder.glob("*/*"):
            groups[int(file.parent.name.removeprefix("part="))].append(file)

    def _discard(self, name: str) -> None:
        self._connection.execute(f"DROP VIEW {name}")
        for file in {file for part in self._files.pop(name).values() for file in part}:
            file.unlink()

    def _show_all(self, name: str) -> None:
        self._define(name, f"FROM {parquet([file for part in self._files[name].values() for file in part])}")

    def _copy(self, query: str, target: Path, options: str) -> None:
        self._connection.execute(f"COPY ({query}) TO {literal(target)} ({options})")

    def _define(self, name: str, query: str) -> None:
        self._connection.execute(f"CREATE OR REPLACE VIEW {name} AS {query}")
