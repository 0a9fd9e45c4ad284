"""A scaling run's folder: `run.json`, a file for each sample, and the communities of the largest."""

from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import replace

from ingest import storage

RUN_FILE, MEMBERS_FILE = "run.json", "members.parquet"

# What a run may lack, as its page says it.
DISTANCES, FITS, GROWTH_VERDICTS = "distances", "power-law fits", "the verdicts on growth"
NAMED_COMMUNITIES = "named communities"


class Measurement(msgspec.Struct):
    """The results for one sample."""

    files: int
    repeat: int
    figures: dict[str, Any]
    distributions: dict[str, Any]
    top_sites: dict[str, Any]
    degree_fits: dict[str, Any]  # by direction, at the largest size
    # For each of the whole graph's best domains that the sample holds: its place there, its place in the sample's own
    # top list or else 0, and its rank in the sample among these.
    leaders: list[tuple[int, int, int]] = []


class Run(msgspec.Struct):
    sizes: list[int]  # ascending
    repeats: int
    seed: int
    level: str
    measured: int = 0  # samples, which are taken repeat by repeat, and in each from the smallest
    columns: dict[str, dict[str, str]] = {}  # each table's, with their definitions, which hold for this run for good
    network: dict[str, Any] | None = None
    lacks: list[str] = []

    @property
    def sample_count(self) -> int:
        return len(self.sizes) * self.repeats

    @property
    def files(self) -> list[str]:
        """Their names in its folder."""
        members = [MEMBERS_FILE] if self.network and NAMED_COMMUNITIES not in self.lacks else []
        return [RUN_FILE, *map(sample_file, range(1, self.measured + 1)), *members]

    @property
    def options(self) -> list[str]:
        """With which the command `study` asks for it."""
        sizes = ",".join(map(str, self.sizes))
        return ["--sizes", sizes, "--repeats", str(self.repeats), "--seed", str(self.seed), "--level", self.level]

    @property
    def drawn_sites(self) -> list[dict[str, Any]]:
        return list(self.network["sites"]) if self.network else []


def read_run(folder: str, awaited: dict[str, Any] | None = None) -> Run:
    """`awaited` is the request of a run that may have stored nothing yet."""
    try:
        run = msgspec.json.decode(storage.read(f"{folder}/{RUN_FILE}"), type=Run)
    except FileNotFoundError:
        if awaited is None:
            raise
        return Run(**awaited)
    # After a restore, the folder may hold another run, which the database has forgotten.
    return Run(**awaited) if awaited and replace(run, **awaited) != run else run


read_finished_run = lru_cache(maxsize=16)(read_run)  # which never changes


def resume_run(folder: str, request: dict[str, Any]) -> Run:
    """It starts again if samples are missing, as they may be from a backup that was taken while it ran."""
    run = read_run(folder, request)
    return Run(**request) if storage.missing([f"{folder}/{name}" for name in run.files]) else run


@lru_cache(maxsize=16)  # a sample never changes
def read_samples(folder: str, count: int) -> list[Measurement]:
    """By size, and then by repeat."""
    stored = (storage.read(f"{folder}/{sample_file(number)}") for number in range(1, count + 1))
    samples = (msgspec.json.decode(one, type=Measurement) for one in stored)
    return sorted(samples, key=lambda sample: (sample.files, sample.repeat))


def add_sample(folder: str, run: Run, sample: Measurement, files: dict[str, bytes]) -> None:
    """`run.json` comes last, so that it never counts what is not there."""
    run.measured += 1
    for name, content in files.items():
        storage.write(f"{folder}/{name}", content)
    storage.write(f"{folder}/{sample_file(run.measured)}", msgspec.json.encode(sample))
    storage.write(f"{folder}/{RUN_FILE}", msgspec.json.encode(run))


def sample_file(number: int) -> str:
    return f"sample-{number}.json"
