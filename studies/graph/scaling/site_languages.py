"""A site's language, as the networks and GraphML give it."""

import numpy as np
import pyarrow as pa

from ingest.formats.language.codes import UNKNOWN
from ingest.recipes.connections import Connection
from studies.graph.algorithms.digraph import Int32Array
from studies.graph.networks.membership import Site


def site_languages(level: str, hosts: str = "hosts") -> str:
    """SQL for the `id`, `site` and `language` of the sites of those `hosts`.

    A domain's language is that of most of its pages, by their hosts, and failing that of most of its hosts.
    """
    return f"""
        WITH votes AS (
            SELECT {level}_id AS id, {level} AS site, language, sum(pages)::BIGINT AS pages, count(*) AS hosts
            FROM {hosts} GROUP BY ALL
        )
        SELECT id, site, first(language ORDER BY language = '{UNKNOWN}', pages DESC, hosts DESC, language) AS language
        FROM votes GROUP BY id, site
    """


def look_up_sites(connection: Connection, level: str, site_ids: Int32Array) -> list[Site]:
    connection.register("wanted", pa.table({"id": site_ids, "position": np.arange(len(site_ids))}))
    languages = site_languages(level, f"hosts SEMI JOIN wanted ON wanted.id = {level}_id")
    query = f"SELECT site, language FROM ({languages}) JOIN wanted USING (id) ORDER BY position"
    return list(map(Site._make, connection.execute(query).fetchall()))
