"""The footer of a file of the columnar index. It is apart, since readers of archives need not import all this."""

import pyarrow as pa

from ingest.commoncrawl.columnar_index import part_locations
from ingest.errors import InputError
from ingest.formats.plurals import counted
from ingest.imports.host_languages import columns_of
from ingest.kinds.probes import Probe, Trial
from ingest.network.ranged_parquet import open_parquet
from ingest.sources.source import Source


def _footer(trial: Trial) -> str:
    source = Source((parts := part_locations(trial.fresh, trial.crawl))[0])
    with source.open(trial.patience(source.name)) as file:
        try:
            columns = columns_of(source.name, parquet := open_parquet(file))
        except (pa.ArrowException, OSError) as error:
            raise InputError(f"{source.name} is not a readable Parquet file: {error}.") from None
    files, rows = counted(len(parts), "file"), counted(parquet.metadata.num_rows, "row")
    return f"{trial.crawl} has {files}. The first has {rows}, with {' and '.join(columns)}."


DIRECTORY = Probe("The language directory", _footer)
