from typing import NamedTuple

from studies.building.steps import Output, Step, for_each_group
from studies.scripts.recognition_steps import DEALING, RECOGNITION
from studies.scripts.set_steps import pairs, searchable_sets, site_sets
from studies.scripts.sets import TOP_FILES


class _Count(NamedTuple):
    """The steps that count something in each group of domains, and those that add the groups up."""

    in_group: list[Step]
    merging: list[Step]


def _tally(name: str, keys: str, rows: str) -> _Count:
    """Distinct pages and domains for each value of the keys."""
    partial = f"""
        SELECT {keys}, sum(pages)::BIGINT AS pages, count(DISTINCT site) AS domains
        FROM (SELECT DISTINCT {keys}, layout, site, pages FROM {rows}) GROUP BY ALL
    """
    merged = f"""
        SELECT {keys}, sum(pages)::BIGINT AS pages, sum(domains)::BIGINT AS domains
        FROM group_{name} GROUP BY ALL ORDER BY pages DESC
    """
    return _Count([Step(f"group_{name}", Output.PARTIAL, partial)], [Step(name, Output.INDEX, merged)])


def _sets_and_pairs(item: str, rows: str, counts: str, paired: str) -> _Count:
    return _Count([site_sets(item, rows)], [*searchable_sets(item, counts), *pairs(item, paired)])


# Nearly every file name is an unrecognised one too, so one pass counts both: `unknown_` covers the latter.
_FILES = _Count(
    [
        Step(
            "group_files",
            Output.PARTIAL,
            """
            SELECT file, sum(pages)::BIGINT AS pages, count(*) AS domains,
                sum(unknown_pages)::BIGINT AS unknown_pages, count(*) FILTER (unknown_pages > 0) AS unknown_domains
            FROM (
                SELECT file, sum(pages) AS pages, sum(if(unknown, pages, 0)) AS unknown_pages FROM (
                    SELECT file, layout, site, pages, bool_or(library IS NULL) AS unknown
                    FROM uses WHERE file <> '' GROUP BY ALL
                ) GROUP BY file, site
            ) GROUP BY file
            """,
        ),
        Step(
            "group_file_hosts",
            Output.PARTIAL,
            """
            SELECT file, host, sum(pages)::BIGINT AS pages, sum(if(unknown, pages, 0))::BIGINT AS unknown_pages
            FROM (
                SELECT file, any_host AS host, layout, pages, bool_or(library IS NULL) AS unknown
                FROM uses WHERE file <> '' GROUP BY ALL
            ) GROUP BY ALL
            """,
        ),
    ],
    [
        Step(
            "file_counts",
            Output.SCRATCH,
            """
            FROM (
                SELECT file, sum(COLUMNS(* EXCLUDE file))::BIGINT FROM group_files GROUP BY file
            ) JOIN (
                SELECT file, min({rarity: -pages, host: host}).host AS commonest_host,
                    min({rarity: -unknown_pages, host: host}).host AS unknown_host
                FROM (SELECT file, host, sum(COLUMNS('pages'))::BIGINT FROM group_file_hosts GROUP BY file, host)
                GROUP BY file
            ) USING (file)
            """,
        ),
        Step(
            "script_files",
            Output.INDEX,
            "SELECT file, pages, domains, commonest_host FROM file_counts ORDER BY pages DESC",
        ),
        Step(
            "unrecognised_scripts",
            Output.INDEX,
            """
            SELECT file, unknown_pages AS pages, unknown_domains AS domains, unknown_host AS commonest_host
            FROM file_counts WHERE unknown_pages > 0 ORDER BY unknown_pages DESC
            """,
        ),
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
    _FILES,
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
    _sets_and_pairs("library", _LIBRARY_USES, "libraries", "SELECT DISTINCT library FROM libraries"),
    _sets_and_pairs(
        "file", _NAMED_FILES, "script_files", f"FROM script_files ORDER BY pages DESC, file LIMIT {TOP_FILES}"
    ),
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
