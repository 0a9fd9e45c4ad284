"""The steps that find the distinct sets of libraries or files that pages load, and count their pairs."""

from studies.building.steps import Output, Step, for_each_group
from studies.scripts.sets import COMMON_NAMES

_NAMES = "string_split(members, chr(10))"


def site_sets(item: str, rows: str) -> Step:
    """Each domain's sets, with their names in one string."""
    return Step(
        f"site_{item}_sets",
        Output.PARTIAL,
        f"""
        WITH layout_sets AS (
            SELECT layout, array_to_string(list_sort(list({item})), chr(10)) AS members
            FROM (SELECT DISTINCT layout, {item} FROM {rows}) GROUP BY layout
        )
        SELECT members, site, sum(pages)::BIGINT AS pages, min(example) AS example
        FROM layout_sets JOIN layouts USING (layout) GROUP BY ALL
        """,
    )


def searchable_sets(item: str, counts: str) -> list[Step]:
    common = f"""
        SELECT {item} AS name, 1::UBIGINT << ({COMMON_NAMES} - row_number() OVER (ORDER BY pages DESC, name))::UBIGINT
            AS flag
        FROM (FROM {counts} ORDER BY pages DESC, {item} LIMIT {COMMON_NAMES})
    """
    # The most used name has the highest bit, so sorting puts the sets of the broadest searches side by side.
    sets = f"""
        SELECT coalesce(list_bit_or([flags[list_position(common_names, name)] FOR name IN names]), 0) AS common,
            chr(10) || array_to_string([name FOR name IN names IF name NOT IN common_names], chr(10)) || chr(10)
                AS rare,
            pages, example
        FROM (
            SELECT {_NAMES} AS names, sum(pages)::BIGINT AS pages, min(example) AS example
            FROM site_{item}_sets GROUP BY members
        ), (SELECT list(name) AS common_names, list(flag) AS flags FROM common_{item})
        ORDER BY common
    """
    return [Step(f"common_{item}", Output.INDEX, common), Step(f"{item}_sets", Output.INDEX, sets)]


def pairs(item: str, paired: str) -> list[Step]:
    """How often two of the `paired` items occur together."""
    # Pairs are formed from numbers, once for each domain and set, and named and mirrored at the end.
    numbered = f"SELECT row_number() OVER ()::INTEGER AS number, {item} AS name FROM ({paired})"
    members = f"""
        SELECT number, set_id, site, pages FROM (
            SELECT unnest({_NAMES}) AS name, * FROM (
                SELECT row_number() OVER () AS set_id, members, site, pages FROM site_{item}_sets
            )
        ) JOIN paired_{item} USING (name)
    """
    partial = """
        SELECT a.number AS one, b.number AS two, sum(a.pages)::BIGINT AS pages, count(DISTINCT a.site) AS domains
        FROM set_members a JOIN set_members b USING (set_id) WHERE a.number < b.number GROUP BY ALL
    """
    merged = f"""
        WITH half AS (
            SELECT a.name, b.name AS other, sum(pages)::BIGINT AS pages, sum(domains)::BIGINT AS domains
            FROM group_{item}_pairs JOIN paired_{item} a ON a.number = one JOIN paired_{item} b ON b.number = two
            GROUP BY ALL
        )
        SELECT name AS {item}, other, pages, domains FROM half
        UNION ALL SELECT other, name, pages, domains FROM half
        ORDER BY {item}
    """
    return [
        Step(f"paired_{item}", Output.SCRATCH, numbered),
        for_each_group(
            [f"site_{item}_sets"],
            Step("set_members", Output.GROUP, members),
            Step(f"group_{item}_pairs", Output.PARTIAL, partial),
        ),
        Step(f"{item}_pairs", Output.INDEX, merged),
    ]
