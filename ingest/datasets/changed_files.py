"""Whether a file that is named again still is what was read."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from ingest.errors import InputError, OutOfPatienceError, TemporaryError
from ingest.jobs.model import State
from ingest.models import Dataset, Server, Shard
from ingest.models.shards import READ
from ingest.network.patience import PersonPatience
from ingest.network.servers import server_name
from ingest.sources.source import Source

_PATIENCE_SECONDS = 15


def changed_urls(dataset: Dataset | None, sources: Iterable[Source], notify: Callable[[str], object]) -> set[str]:
    """It asks for one byte of each that was read before, so no transaction may be open."""
    named = {source.location: source for source in sources if source.may_change_remotely}
    if not (dataset and named):
        return set()
    changed, silent = set(), set()
    # A damaged one is downloaded again in any case.
    read = dataset.shards.filter(state__in=READ).exclude(state=State.DAMAGED).order_by("source", "location")
    for shard in read.only("location", "stamp", "bytes_read", "started_at"):
        if (source := named.get(shard.location)) and (server := server_name(source.url)) not in silent:
            try:
                source.look(PersonPatience(source.name, _PATIENCE_SECONDS))
            except (InputError, TemporaryError) as error:
                if isinstance(error, OutOfPatienceError) or any(one.name == server for one in Server.in_trouble()):
                    silent.add(server)
                unknown = f"the files at {server} have" if server in silent else "it has"
                notify(f"{str(error).removesuffix('.')}. So it is not known whether {unknown} changed.")
            else:
                if _differs(source, shard):
                    changed.add(shard.location)
    return changed


def _differs(source: Source, shard: Shard) -> bool:
    if source.size not in (None, shard.bytes_read):
        return True
    if source.validator and shard.stamp:
        return source.validator != shard.stamp
    if source.modified and shard.started_at:  # older releases kept no validator
        return source.modified > shard.started_at
    return source.size is None  # then only reading it can tell


def file_stamp(source: Source) -> str:
    """Changes when a local file is written to or replaced, even by a tool that keeps its times."""
    with suppress(OSError):  # reading the file will say why
        if source.is_local:
            status = Path(source.location).stat()
            return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return ""


def local_file_looks_changed(shard: Shard) -> bool:
    if shard.stamp:
        return shard.stamp != file_stamp(Source(shard.location))
    # Format 1 kept no stamp.
    with suppress(OSError):
        status = Path(shard.location).stat()
        return (
            status.st_size != shard.bytes_total
            or not shard.started_at
            or status.st_mtime > shard.started_at.timestamp()
        )
    return True
