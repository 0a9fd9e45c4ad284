"""The ranks of a release's top million domains, which are fetched once."""

from collections.abc import Callable
from contextlib import closing
from uuid import uuid4

import msgspec
import pyarrow.parquet as pq
from msgspec.structs import asdict, replace

from ingest import storage
from ingest.commoncrawl.catalogue import Catalogue, Release
from ingest.commoncrawl.domain_graphs import choose_release, domain_file
from ingest.errors import InputError, TemporaryError
from ingest.formats.archives.record import UnusableFileError
from ingest.formats.web_graph.ranks import TOP, read_top
from ingest.models import StoredRanks
from ingest.network.patience import PersonPatience
from ingest.recipes.inputs import Inputs
from ingest.recipes.origin import Ranking
from ingest.recipes.relations import RANKS

_STEP_BYTES = 2**23  # of each request, so that the server never starts on the gigabytes that follow


def fetch_ranks(catalogue: Catalogue, wanted: str, date: str | None, notify: Callable[[str], object]) -> StoredRanks:
    """If no release is `wanted`, it is the nearest to the `date`."""
    if stored := _stored(wanted):
        return stored
    release, notices = choose_release(
        catalogue,
        wanted or "latest",
        ["ranks"],
        near=None if wanted else date,
        is_stored=lambda release: bool(_stored(release.id)),
    )
    for notice in notices:
        notify(notice)
    return _stored(release.id) or _download(release, catalogue.patience, notify)


def with_ranks(inputs: Inputs, ranks: StoredRanks) -> Inputs:
    return replace(
        inputs,
        provenance=replace(inputs.provenance, ranks=ranks.release),
        ranking=ranking_of(ranks),
        tables=inputs.tables | {RANKS: [ranks.file]},
    )


def ranking_of(ranks: StoredRanks) -> Ranking:
    return msgspec.convert(ranks.ranking, Ranking)


def ranked_domains(ranks: StoredRanks) -> list[str]:
    """The best first."""
    if storage.missing([ranks.file]):
        raise InputError(f"The ranks of {ranks} are missing from storage. Ask again, and they are fetched anew.")
    with storage.reading(ranks.file) as file:
        return list(pq.read_table(file, columns=["domain"])["domain"].to_numpy())


def _stored(release: str) -> StoredRanks | None:
    row = StoredRanks.objects.filter(release=release.replace("\0", "")).first()
    return row if row and not storage.missing([row.file]) else None


def _download(release: Release, patience: float, notify: Callable[[str], object]) -> StoredRanks:
    source = domain_file(release.id, "ranks")
    try:
        with closing(source.start(_STEP_BYTES, PersonPatience(source.name, patience))) as chunks:
            table, held = read_top(chunks)
    except UnusableFileError as error:
        raise InputError(
            f"{source.name} {error}. Nothing of it was kept. Try again, or name another release."
        ) from None
    except TemporaryError as error:
        raise InputError(f"{error}. Try again.") from None
    if held < min(TOP, stated := release.stats.domain.nodes or 0):
        notify(f"{source.name} ranks only {held:,} of the {stated:,} domains that Common Crawl states.")
    lost = StoredRanks.objects.filter(release=release.id).first()  # which recipes still name
    with storage.writing(name := lost.file if lost else f"ranks/{release.id}-{uuid4()}.parquet") as file:
        pq.write_table(table, file, compression="zstd", use_dictionary=False, row_group_size=2**17)
    sizes = {level: (one.nodes, one.arcs) for level, one in asdict(release.stats).items() if one.nodes and one.arcs}
    ranking = msgspec.to_builtins(Ranking(held, len(release.crawls), sizes))
    return StoredRanks.objects.update_or_create(release=release.id, defaults={"file": name, "ranking": ranking})[0]
