"""A scaling run's folder: `run.json`, a file for each sample, and the network of the largest."""

from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import replace

from ingest import storage

RUN_FILE, NETWORK_PAGE, MEMBERS_FILE = "run.json", "network.html", "members.parquet"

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
    pictures = [f"{folder}/{name}" for name in (NETWORK_PAGE, MEMBERS_FILE) if run.network]
    samples = [sample_file(folder, number) for number in range(1, run.measured + 1)]
    return Run(**request) if storage.missing([*samples, *pictures]) else run


@lru_cache(maxsize=16)  # a sample never changes
def read_samples(folder: str, count: int) -> list[Measurement]:
    """By size, and then by repeat."""
    stored = (storage.read(sample_file(folder, number)) for number in range(1, count + 1))
    samples = (msgspec.json.decode(one, type=Measurement) for one in stored)
    return sorted(samples, key=lambda sample: (sample.files, sample.repeat))


def add_sample(folder: str, run: Run, sample: Measurement, files: dict[str, bytes]) -> None:
    """`run.json` comes last, so that it never counts what is not there."""
    run.measured += 1
    for name, content in files.items():
        storage.write(f"{folder}/{name}", content)
    storage.write(sample_file(folder, run.measured), msgspec.json.encode(sample))
    storage.write(f"{folder}/{RUN_FILE}", msgspec.json.encode(run))


def data_files(run: Run) -> list[str]:
    """The names of all but its page of the network, which can be drawn again from these."""
    samples = (sample_file("", number).lstrip("/") for number in range(1, run.measured + 1))
    return [RUN_FILE, *samples, *([MEMBERS_FILE] if run.network and NAMED_COMMUNITIES not in run.lacks else [])]


def sample_file(folder: str, number: int) -> str:
    return f"{folder}/sample-{number}.json"
