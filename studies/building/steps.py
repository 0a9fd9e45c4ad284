"""What a step is, and the workspace that runs steps.

Pages are read a batch of shards at a time, so that the cost grows in line with the data. No page spans
two batches, so counts of pages add up across them.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

import pyarrow as pa

from studies.building.inputs import Inputs
from studies.engine import Connection, literal, parquet


class Output(Enum):
    BATCH = auto()  # in memory, for this batch's later steps
    PARTIAL = auto()  # a file for each batch; merging steps see them as one table
    SCRATCH = auto()  # for later merging steps
    INDEX = auto()  # part of the build


@dataclass(frozen=True)
class Step:
    name: str
    output: Output
    make: str | Callable[[Connection, Inputs], pa.Table]

    @property
    def is_per_batch(self) -> bool:
        return self.output in (Output.BATCH, Output.PARTIAL)


class Workspace:
    def __init__(self, connection: Connection, inputs: Inputs, folder: Path) -> None:
        self.index_folder = folder / "index"
        self.index_folder.mkdir()
        self._connection, self._inputs, self._folder = connection, inputs, folder
        self._partials: defaultdict[str, list[Path]] = defaultdict(list)

    def open_batch(self, first_shard: int, page_tables: Sequence[str]) -> None:
        """Define `captured`. A page's number orders it by shard, then by its place in the archive."""
        shard = f"({first_shard} + file_index)"
        self._define(
            "captured",
            f"""SELECT {shard}::INTEGER AS shard, ({shard}::BIGINT << 32) + file_row_number AS page, *
                FROM {parquet(page_tables)}""",
        )

    def close_batches(self, steps: Sequence[Step]) -> None:
        for step in steps:
            if step.output == Output.BATCH:
                self._connection.execute(f"DROP TABLE {step.name}")
            elif step.output == Output.PARTIAL:
                self._define(step.name, f"FROM {parquet(self._partials[step.name])}")

    def run(self, step: Step) -> None:
        if isinstance(step.make, str):
            self._write(step, step.make)
        else:
            self._connection.register("computed", step.make(self._connection, self._inputs))
            self._write(step, "FROM computed")
            self._connection.unregister("computed")

    def _write(self, step: Step, query: str) -> None:
        if step.output == Output.BATCH:
            self._connection.execute(f"CREATE OR REPLACE TABLE {step.name} AS {query}")
        elif step.output == Output.PARTIAL:
            files = self._partials[step.name]
            files.append(self._folder / f"{step.name}-{len(files)}.parquet")
            self._copy(query, files[-1], "snappy")
        else:
            kept = step.output == Output.INDEX
            file = (self.index_folder if kept else self._folder) / f"{step.name}.parquet"
            self._copy(query, file, "zstd, COMPRESSION_LEVEL 1" if kept else "snappy")
            self._define(step.name, f"FROM {parquet([file])}")

    def _copy(self, query: str, file: Path, compression: str) -> None:
        self._connection.execute(f"COPY ({query}) TO {literal(file)} (FORMAT parquet, COMPRESSION {compression})")

    def _define(self, name: str, query: str) -> None:
        self._connection.execute(f"CREATE OR REPLACE VIEW {name} AS {query}")
