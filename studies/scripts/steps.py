from collections.abc import Sequence

import pyarrow as pa

from studies.building.inputs import Inputs
from studies.building.steps import Output, Step
from studies.engine import Connection
from studies.scripts.recognition import Recogniser
from studies.scripts.sets import MEMBERS, TOP_FILES

_MATCH = dict.fromkeys(("library", "category", "version"), pa.string())


def _recognised_scripts(connection: Connection, inputs: Inputs) -> pa.Table:
    recognise = Recogniser(inputs.rules).script
    addresses = connection.execute("SELECT DISTINCT deciding_host, path, query FROM loads").fetchall()
    rows = [(*address, *match) for address in addresses for match in recognise(*address)]
    return _frame(rows, dict.fromkeys(("deciding_host", "path", "query"), pa.string()) | _MATCH)


def _recognised_inline(connection: Connection, inputs: Inputs) -> pa.Table:
    recognise = Recogniser(inputs.rules).inline
    addresses = connection.execute("SELECT DISTINCT unnest(inline) FROM captured").fetchall()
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


def _tally(name: str, keys: str, rows: str, output: Output = Output.INDEX) -> list[Step]:
    """Distinct pages and domains for each value of the keys."""
    partial = f"SELECT {keys}, domain, count(DISTINCT page) AS pages FROM {rows} GROUP BY ALL"
    merged = f"""
        SELECT {keys}, sum(pages)::BIGINT AS pages, count(DISTINCT domain) AS domains
        FROM batch_{name} GROUP BY ALL ORDER BY pages DESC
    """
    return [Step(f"batch_{name}", Output.PARTIAL, partial), Step(name, output, merged)]


def _files_with_host(name: str, rows: str) -> list[Step]:
    hosts = f"SELECT file, host, count(DISTINCT page) AS pages FROM {rows} GROUP BY ALL"
    merged = f"""
        FROM {name}_counts JOIN (
            SELECT file, min(struct_pack(rarity := -pages, host := host)).host AS commonest_host
            FROM (SELECT file, host, sum(pages)::BIGINT AS pages FROM batch_{name}_hosts GROUP BY ALL) GROUP BY file
        ) USING (file) ORDER BY pages DESC
    """
    return [
        *_tally(f"{name}_counts", "file", rows, Output.SCRATCH),
        Step(f"batch_{name}_hosts", Output.PARTIAL, hosts),
        Step(name, Output.INDEX, merged),
    ]


def _sets_and_pairs(item: str, rows: str, paired: str) -> list[Step]:
    """The distinct sets of items that pages load, and how often two of the `paired` items occur together."""
    partial = f"""
        WITH page_sets AS (
            SELECT page,
                chr(10) || array_to_string(list_sort(list_distinct(list({item}))), chr(10)) || chr(10) AS members
            FROM {rows} GROUP BY page
        )
        SELECT members, domain, count(*) AS pages, min(url) AS example
        FROM page_sets JOIN captured USING (page) GROUP BY ALL
    """
    sets = f"""
        SELECT members, sum(pages)::BIGINT AS pages, min(example) AS example FROM batch_{item}_sets GROUP BY ALL
    """
    # Pairs are formed once for each domain and set, and mirrored at the end.
    pairs = f"""
        WITH items AS (
            SELECT name, set_id, domain_id, pages FROM (
                SELECT unnest({MEMBERS}) AS name, set_id, domain_id, pages FROM {item}_domain_sets
            ) WHERE name IN ({paired})
        ), half AS (
            SELECT a.name, b.name AS other, sum(a.pages)::BIGINT AS pages, count(DISTINCT a.domain_id) AS domains
            FROM items a JOIN items b USING (set_id) WHERE a.name < b.name GROUP BY ALL
        )
        SELECT name AS {item}, other, pages, domains FROM half
        UNION ALL SELECT other, name, pages, domains FROM half
        ORDER BY {item}
    """
    domain_sets = f"""
        SELECT row_number() OVER () AS set_id, members, domain_id, sets.pages
        FROM (SELECT members, domain, sum(pages)::BIGINT AS pages FROM batch_{item}_sets GROUP BY ALL) sets
        JOIN numbered_domains USING (domain)
    """
    return [
        Step(f"batch_{item}_sets", Output.PARTIAL, partial),
        Step(f"{item}_sets", Output.INDEX, sets),
        Step(f"{item}_domain_sets", Output.SCRATCH, domain_sets),
        Step(f"{item}_pairs", Output.INDEX, pairs),
    ]


_NAMED_FILES = "loads WHERE file <> ''"

STEPS = [
    Step(
        "script_tags",
        Output.BATCH,
        """
        SELECT page, domain, language, script.host AS host, script.domain AS script_domain,
            script.domain IS DISTINCT FROM domain AS external, script.integrity NOT NULL AS has_integrity,
            starts_with(script.url, 'http:') AS plain_http,
            CASE WHEN regexp_matches(script.src, '^[\\x00- ]*[/\\\\]{2}') THEN 'protocol-relative'
                 WHEN NOT regexp_matches(script.src, '(?i)^[\\x00- ]*https?:') THEN 'relative'
                 WHEN plain_http THEN 'http' ELSE 'https' END AS protocol,
            -- A resolved URL is in standard form: its path starts at the third slash.
            split_part(script.url[9:], '#', 1) AS after_scheme
        FROM (SELECT page, domain, language, unnest(scripts) AS script FROM captured)
        """,
    ),
    Step("deciding_hosts", Output.BATCH, _deciding_hosts),
    Step(
        "loads",
        Output.BATCH,
        """
        SELECT * EXCLUDE (after_scheme, deciding_host), coalesce(deciding_host, '') AS deciding_host,
            split_part(after_scheme[strpos(after_scheme, '/'):], '?', 1) AS path,
            if(contains(after_scheme, '?'), after_scheme[strpos(after_scheme, '?') + 1:], '') AS query,
            lower(split_part(path, '/', -1)) AS file
        FROM script_tags LEFT JOIN deciding_hosts ON deciding_host = host
        """,
    ),
    Step("recognised_scripts", Output.BATCH, _recognised_scripts),
    Step("recognised_inline", Output.BATCH, _recognised_inline),
    Step(
        "uses",
        Output.BATCH,
        """
        SELECT page, domain, language, library, category, version, if(external, host, NULL) AS host,
            split_part(domain, '.', -1) AS tld
        FROM loads JOIN recognised_scripts USING (deciding_host, path, query)
        """,
    ),
    *_files_with_host("script_files", _NAMED_FILES),
    *_files_with_host(
        "unrecognised_scripts", "loads ANTI JOIN recognised_scripts USING (deciding_host, path, query) WHERE file <> ''"
    ),
    *_tally(
        "script_urls",
        "url",
        "(SELECT *, if(plain_http, 'http://', 'https://') || host || path AS url FROM loads WHERE external)",
    ),
    *_tally("script_protocols", "protocol", "loads"),
    *_tally(
        "widgets",
        "library, category",
        "(SELECT page, domain, unnest(inline) AS address FROM captured) JOIN recognised_inline USING (address)",
    ),
    *_tally("libraries", "library, category", "uses"),
    *_tally("library_versions", "library, version", "uses"),
    *_tally("library_hosts", "library, host", "uses"),
    *_tally("library_languages", "library, language", "uses"),
    *_tally("library_tlds", "library, tld", "uses"),
    Step(
        "tlds",
        Output.INDEX,
        "SELECT split_part(domain, '.', -1) AS tld, sum(pages)::BIGINT AS pages FROM numbered_domains GROUP BY ALL",
    ),
    *_sets_and_pairs("library", "uses", "SELECT library FROM libraries"),
    *_sets_and_pairs(
        "file", _NAMED_FILES, f"SELECT file FROM script_files ORDER BY pages DESC, file LIMIT {TOP_FILES}"
    ),
    Step(
        "batch_exposure",
        Output.PARTIAL,
        """
        SELECT script_domain, host, domain, count(*) AS pages,
            count(*) FILTER (unchecked) AS without_integrity, count(*) FILTER (plain) AS over_http
        FROM (
            SELECT script_domain, host, domain, page,
                bool_or(NOT has_integrity) AS unchecked, bool_or(plain_http) AS plain
            FROM loads WHERE external AND script_domain NOT NULL GROUP BY ALL
        ) GROUP BY ALL
        """,
    ),
    Step(
        "exposure",
        Output.INDEX,
        """
        SELECT min(script_domain) AS script_domain, host, domain, sum(pages)::BIGINT AS pages,
            sum(without_integrity)::BIGINT AS without_integrity, sum(over_http)::BIGINT AS over_http
        FROM batch_exposure GROUP BY host, domain ORDER BY script_domain, host, domain
        """,
    ),
    Step(
        "script_hosts",
        Output.INDEX,
        """
        SELECT host, sum(pages)::BIGINT AS pages, count(*) AS domains,
            100 * count(*) FILTER (without_integrity > 0) / count(*) AS without_integrity_share,
            100 * count(*) FILTER (over_http > 0) / count(*) AS over_http_share
        FROM exposure GROUP BY host ORDER BY pages DESC
        """,
    ),
]

FACTS = {"pages_with_library": "SELECT sum(pages) FROM library_sets"}
