from typing import NamedTuple

from studies.building.steps import Output, Step, for_each_group
from studies.scripts.recognition_steps import DEALING, RECOGNITION
from studies.scripts.sets import MEMBERS, TOP_FILES


class _Count(NamedTuple):
    """The steps that count something in each group of domains, and those that add the groups up."""

    in_group: list[Step]
    merging: list[Step]


def _tally(name: str, keys: str, rows: str, output: Output = Output.INDEX) -> _Count:
    """Distinct pages and domains for each value of the keys."""
    partial = f"""
        SELECT {keys}, sum(pages)::BIGINT AS pages, count(DISTINCT site) AS domains
        FROM (SELECT DISTINCT {keys}, layout, site, pages FROM {rows}) GROUP BY ALL
    """
    merged = f"""
        SELECT {keys}, sum(pages)::BIGINT AS pages, sum(domains)::BIGINT AS domains
        FROM group_{name} GROUP BY ALL {"ORDER BY pages DESC" if output == Output.INDEX else ""}
    """
    return _Count([Step(f"group_{name}", Output.PARTIAL, partial)], [Step(name, output, merged)])


def _files_with_host(name: str, rows: str) -> _Count:
    counts = _tally(f"{name}_counts", "file", rows, Output.SCRATCH)
    hosts = f"""
        SELECT file, host, sum(pages)::BIGINT AS pages FROM (SELECT DISTINCT file, host, layout, pages FROM {rows})
        GROUP BY ALL
    """
    merged = f"""
        FROM {name}_counts JOIN (
            SELECT file, min(struct_pack(rarity := -pages, host := host)).host AS commonest_host
            FROM (SELECT file, host, sum(pages)::BIGINT AS pages FROM group_{name}_hosts GROUP BY ALL) GROUP BY file
        ) USING (file) ORDER BY pages DESC
    """
    return _Count(
        [*counts.in_group, Step(f"group_{name}_hosts", Output.PARTIAL, hosts)],
        [*counts.merging, Step(name, Output.INDEX, merged)],
    )


def _sets_and_pairs(item: str, rows: str, paired: str) -> _Count:
    """The distinct sets of items that pages load, and how often two of the `paired` items occur together."""
    site_sets = f"""
        WITH layout_sets AS (
            SELECT layout,
                chr(10) || array_to_string(list_sort(list_distinct(list({item}))), chr(10)) || chr(10) AS members
            FROM {rows} GROUP BY layout
        )
        SELECT members, site, sum(pages)::BIGINT AS pages, min(example) AS example
        FROM layout_sets JOIN layouts USING (layout) GROUP BY ALL
    """
    sets = f"""
        SELECT members, sum(pages)::BIGINT AS pages, min(example) AS example FROM site_{item}_sets GROUP BY ALL
    """
    # Pairs are formed from numbers, once for each domain and set, and named and mirrored at the end.
    numbered = f"SELECT row_number() OVER ()::INTEGER AS number, {item} AS name FROM ({paired})"
    members = f"""
        SELECT number, set_id, site, pages FROM (
            SELECT unnest({MEMBERS}) AS name, * FROM (
                SELECT row_number() OVER () AS set_id, members, site, pages FROM site_{item}_sets
            )
        ) JOIN paired_{item} USING (name)
    """
    partial = """
        SELECT a.number AS one, b.number AS two, sum(a.pages)::BIGINT AS pages, count(DISTINCT a.site) AS domains
        FROM set_members a JOIN set_members b USING (set_id) WHERE a.number < b.number GROUP BY ALL
    """
    pairs = f"""
        WITH half AS (
            SELECT a.name, b.name AS other, sum(pages)::BIGINT AS pages, sum(domains)::BIGINT AS domains
            FROM group_{item}_pairs JOIN paired_{item} a ON a.number = one JOIN paired_{item} b ON b.number = two
            GROUP BY ALL
        )
        SELECT name AS {item}, other, pages, domains FROM half
        UNION ALL SELECT other, name, pages, domains FROM half
        ORDER BY {item}
    """
    return _Count(
        [Step(f"site_{item}_sets", Output.PARTIAL, site_sets)],
        [
            Step(f"{item}_sets", Output.INDEX, sets),
            Step(f"paired_{item}", Output.SCRATCH, numbered),
            for_each_group(
                [f"site_{item}_sets"],
                Step("set_members", Output.GROUP, members),
                Step(f"group_{item}_pairs", Output.PARTIAL, partial),
            ),
            Step(f"{item}_pairs", Output.INDEX, pairs),
        ],
    )


_EXPOSURE = _Count(
    [
        Step(
            "group_exposure",
            Output.PARTIAL,
            """
            SELECT min(script_domain) AS script_domain, host, domain, sum(pages)::BIGINT AS pages,
                sum(if(unchecked, pages, 0))::BIGINT AS without_integrity, sum(if(plain, pages, 0))::BIGINT AS over_http
            FROM (
                SELECT script_domain, host, domain, layout, pages,
                    bool_or(NOT has_integrity) AS unchecked, bool_or(plain_http) AS plain
                FROM script_tags WHERE external AND script_domain NOT NULL GROUP BY ALL
            ) GROUP BY host, domain
            """,
        )
    ],
    [
        Step("exposure", Output.INDEX, "FROM group_exposure ORDER BY script_domain, host, domain"),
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
    ],
)

_NAMED_FILES = "script_tags WHERE file <> ''"
_LIBRARY_USES = "uses WHERE library NOT NULL"

_COUNTS = [
    _files_with_host("script_files", _NAMED_FILES),
    _files_with_host(
        "unrecognised_scripts",
        "(SELECT layout, site, pages, file, any_host AS host FROM uses WHERE library IS NULL AND file <> '')",
    ),
    _tally(
        "script_urls",
        "url",
        "(SELECT *, if(plain_http, 'http://', 'https://') || host || path AS url FROM script_tags WHERE external)",
    ),
    _tally("script_protocols", "protocol", "script_tags"),
    _tally(
        "widgets",
        "library, category",
        "(SELECT *, unnest(inline) AS address FROM inline_lists) JOIN recognised_inline USING (address)",
    ),
    _tally("libraries", "library, category", _LIBRARY_USES),
    _tally("library_versions", "library, version", _LIBRARY_USES),
    _tally("library_hosts", "library, host", _LIBRARY_USES),
    _tally("library_languages", "library, language", _LIBRARY_USES),
    _tally("library_tlds", "library, tld", _LIBRARY_USES),
    _sets_and_pairs("library", _LIBRARY_USES, "SELECT DISTINCT library FROM libraries"),
    _sets_and_pairs("file", _NAMED_FILES, f"FROM script_files ORDER BY pages DESC, file LIMIT {TOP_FILES}"),
    _EXPOSURE,
]

STEPS = [
    *DEALING,
    for_each_group(
        ["dealt_scripts", "dealt_inline"], *RECOGNITION, *(step for count in _COUNTS for step in count.in_group)
    ),
    *(step for count in _COUNTS for step in count.merging),
    Step(
        "tlds",
        Output.INDEX,
        "SELECT split_part(domain, '.', -1) AS tld, sum(pages)::BIGINT AS pages FROM numbered_domains GROUP BY ALL",
    ),
]
