"""The steps that take script tags apart and name their libraries, for the steps that count them."""

from collections.abc import Sequence

import pyarrow as pa

from studies.building.inputs import Inputs
from studies.building.steps import Output, Step
from studies.engine import Connection
from studies.scripts.recognition import Recogniser

_MATCH = dict.fromkeys(("library", "category", "version"), pa.string())
_ADDRESSED_TAGS = """(
    SELECT script_tags.*, coalesce(deciding_host, '') AS deciding_host
    FROM script_tags LEFT JOIN deciding_hosts ON deciding_host = host
)"""


def _recognised_scripts(connection: Connection, inputs: Inputs) -> pa.Table:
    recognise = Recogniser(inputs.rules).script
    addresses = connection.execute(f"SELECT DISTINCT deciding_host, path, query FROM {_ADDRESSED_TAGS}").fetchall()
    rows = [(*address, *match) for address in addresses for match in recognise(*address)]
    return _frame(rows, dict.fromkeys(("deciding_host", "path", "query"), pa.string()) | _MATCH)


def _recognised_inline(connection: Connection, inputs: Inputs) -> pa.Table:
    recognise = Recogniser(inputs.rules).inline
    addresses = connection.execute("SELECT DISTINCT unnest(inline) FROM inline_lists").fetchall()
    rows = [(address, *match) for (address,) in addresses for match in recognise(address)]
    return _frame(rows, {"address": pa.string()} | _MATCH)


def _deciding_hosts(connection: Connection, inputs: Inputs) -> pa.Table:
    """Most hosts say nothing about a script. Blanking them leaves far fewer addresses to recognise."""
    suffixes = Recogniser(inputs.rules).deciding_hosts
    hosts = connection.execute("SELECT DISTINCT host FROM script_tags").fetchall()
    rows = [(host,) for (host,) in hosts if not suffixes.isdisjoint(_suffixes(host))]
    return _frame(rows, {"deciding_host": pa.string()})


def _suffixes(host: str) -> list[str]:
    labels = host.split(".")
    return [".".join(labels[start:]) for start in range(len(labels) - 1)]


def _frame(rows: Sequence[tuple[object, ...]], columns: dict[str, pa.DataType]) -> pa.Table:
    return pa.Table.from_struct_array(pa.array(rows, pa.struct(columns)))


# A page's script tags as one string, a line each, which is much cheaper to move and compare than a list of
# structs. No part holds a space: resolving a URL encodes it.
_DEALT_SCRIPTS = r"""
    SELECT domain, language, url, array_to_string([
        concat(
            script.url, ' ', script.host, ' ', script.domain, if(script.integrity IS NULL, ' false ', ' true '),
            CASE WHEN starts_with(script.src, 'https://') THEN 'https'
                 WHEN regexp_matches(script.src, '^[\x00- ]*[/\\]{2}') THEN 'protocol-relative'
                 WHEN NOT regexp_matches(script.src, '(?i)^[\x00- ]*https?:') THEN 'relative'
                 WHEN starts_with(script.url, 'http:') THEN 'http' ELSE 'https' END
        ) FOR script IN scripts
    ], chr(10)) AS tags
    FROM captured WHERE len(scripts) > 0
"""


def _layouts(name: str, rows: str) -> Step:
    """A layout stands for all of a domain's pages that load the same scripts. `site` numbers the group's domains."""
    query = f"""
        WITH counted AS MATERIALIZED ({rows}),
        sites AS (SELECT domain, row_number() OVER ()::INTEGER AS site FROM (SELECT DISTINCT domain FROM counted))
        SELECT *, row_number() OVER ()::INTEGER AS layout FROM counted JOIN sites USING (domain)
    """
    return Step(name, Output.GROUP, query)


DEALING = [
    Step("dealt_scripts", Output.DEALT, _DEALT_SCRIPTS),
    Step("dealt_inline", Output.DEALT, "SELECT domain, inline FROM captured WHERE len(inline) > 0"),
]

RECOGNITION = [
    _layouts(
        "layouts",
        "SELECT domain, language, tags, count(*) AS pages, min(url) AS example FROM dealt_scripts GROUP BY ALL",
    ),
    Step(
        "script_tags",
        Output.GROUP,
        """
        WITH split AS (
            SELECT layout, site, pages, domain, language, string_split(unnest(string_split(tags, chr(10))), ' ') AS tag
            FROM layouts
        ), whole AS (SELECT *, split_part(tag[1], '#', 1) AS url FROM split
        ), bare AS (SELECT *, split_part(url, '?', 1) AS location FROM whole
        ), segmented AS (SELECT *, string_split(location, '/') AS segments FROM bare)
        SELECT layout, site, pages, domain, language, tag[2] AS host, nullif(tag[3], '') AS script_domain,
            tag[3] <> domain AS external, tag[4] = 'true' AS has_integrity, tag[5] AS protocol,
            segments[1] = 'http:' AS plain_http, lower(segments[-1]) AS file, url[strlen(location) + 2:] AS query,
            -- A resolved URL is in standard form: its path starts at the third slash.
            location[strlen(segments[1]) + strlen(segments[3]) + 3:] AS path
        FROM segmented
        """,
    ),
    Step("deciding_hosts", Output.GROUP, _deciding_hosts),
    Step("recognised_scripts", Output.GROUP, _recognised_scripts),
    Step(
        "uses",
        Output.GROUP,
        f"""
        SELECT layout, site, pages, language, file, host AS any_host, library, category, version,
            if(external, host, NULL) AS host, split_part(domain, '.', -1) AS tld
        FROM {_ADDRESSED_TAGS} LEFT JOIN recognised_scripts USING (deciding_host, path, query)
        """,
    ),
    _layouts("inline_lists", "SELECT domain, inline, count(*) AS pages FROM dealt_inline GROUP BY ALL"),
    Step("recognised_inline", Output.GROUP, _recognised_inline),
]
