"""Giving revisits the facts of their originals. Each build does it anew, so files may come in any order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from ingest import storage
from ingest.formats.dates import describe_span
from ingest.formats.page import Skip, facts_kept
from ingest.recipes.connections import Connection, literal, parquet
from ingest.recipes.inputs import PageTable
from ingest.recipes.page_rows import numbered_pages, page_template

_MANY = 0.05  # of the captures

# Crawlers take the time that they name from an index of their own, which can be some seconds off the record's.
_MATCHED = """
    CREATE TEMPORARY TABLE revisits AS
    WITH rows AS MATERIALIZED (SELECT shard, page, url, host, domain, captured, digest, revisit FROM page_rows),
    stubs AS (
        SELECT *, epoch(TRY_CAST(revisit.captured AS TIMESTAMP)) AS named_at FROM rows WHERE revisit IS NOT NULL
    ),
    pages AS (FROM rows WHERE revisit IS NULL),
    by_time AS (SELECT domain, url, captured, min(page) AS page FROM pages GROUP BY ALL),
    by_url AS (SELECT domain, url, digest, min(page) AS page FROM pages GROUP BY ALL),
    by_digest AS (SELECT domain, digest, min_by(page, (url, page)) AS page FROM by_url GROUP BY ALL),
    visits AS (
        SELECT domain, url, epoch(TRY_CAST(captured AS TIMESTAMP)) AS made_at, arg_min(
            {'page': page, 'is_page': revisit IS NULL, 'digest': digest}, (revisit IS NOT NULL, page)
        ) AS visit
        FROM rows WHERE captured IS NOT NULL AND url IN (SELECT revisit.url FROM stubs) GROUP BY ALL
    ),
    sides AS (
        SELECT stubs.page, visit, named_at - made_at AS gap FROM stubs
        ASOF JOIN visits ON visits.domain = stubs.domain AND visits.url = revisit.url AND made_at <= named_at
        UNION ALL
        SELECT stubs.page, visit, made_at - named_at AS gap FROM stubs
        ASOF JOIN visits ON visits.domain = stubs.domain AND visits.url = revisit.url AND made_at > named_at
        WHERE (made_at > epoch(TRY_CAST(stubs.captured AS TIMESTAMP))) IS NOT TRUE
    ),
    nearest AS (
        SELECT page, arg_min(visit, (gap, visit.page)) AS visit FROM sides
        WHERE gap <= 60 AND visit.page <> page GROUP BY ALL
    )
    SELECT
        stubs.*,
        coalesce(named.page, by_url.page, CASE
            WHEN NOT revisit.not_modified THEN coalesce(by_digest.page, CASE
                -- Digests by two algorithms say nothing of each other.
                WHEN visit.is_page AND split_part(visit.digest, ':', 1) <> split_part(stubs.digest, ':', 1)
                THEN visit.page
            END)
            WHEN visit.is_page THEN visit.page
            -- Some crawlers name their last visit, which may have been a revisit too.
            WHEN revisit.captured IS NULL OR visit IS NOT NULL
                OR (revisit.url, revisit.captured) IN (SELECT (url, captured) FROM stubs)
            THEN earlier.page
        END) AS original,
        revisit.domain <> stubs.domain
            OR (NOT revisit.not_modified AND stubs.digest IN (SELECT digest FROM by_digest)) IS TRUE AS is_foreign
    FROM stubs
    LEFT JOIN nearest ON nearest.page = stubs.page
    LEFT JOIN by_time AS named ON named.domain = stubs.domain AND named.url = revisit.url
        AND named.captured = revisit.captured
    LEFT JOIN by_url ON by_url.domain = stubs.domain AND by_url.url = revisit.url AND by_url.digest = stubs.digest
    LEFT JOIN by_digest ON by_digest.domain = stubs.domain AND by_digest.digest = stubs.digest
    ASOF LEFT JOIN (FROM by_time WHERE captured IS NOT NULL) AS earlier
        ON earlier.domain = stubs.domain AND earlier.url = revisit.url AND earlier.captured <= stubs.captured
"""
_FILLED = """
    SELECT page_rows.* REPLACE (
        revisits.shard AS shard, revisits.page AS page, revisits.url AS url, revisits.host AS host,
        revisits.captured AS captured
    )
    FROM revisits JOIN page_rows ON page_rows.page = original
    ORDER BY revisits.page
"""
_COUNTS = "SELECT shard, original IS NOT NULL, is_foreign, count(*) FROM revisits GROUP BY ALL"
_ORPHANS = """
    SELECT
        count(*), count(*) FILTER (is_foreign), count(*) FILTER (NOT revisit.is_html),
        min(revisit.captured) FILTER (NOT is_foreign), max(revisit.captured) FILTER (NOT is_foreign),
        bool_and(revisit.captured IS NOT NULL) FILTER (NOT is_foreign), max(captured) FILTER (NOT is_foreign)
    FROM revisits
    WHERE original IS NULL AND {condition}
"""


class Revisits:
    """The revisits in a dataset's page tables. DuckDB spills to disk what its memory cannot hold of them."""

    def __init__(self, connection: Connection, tables: Sequence[PageTable], folder: Path) -> None:
        self._connection, self._tables, self._folder = connection, tables, folder
        self._template = page_template(folder)
        self._exist = any(table.revisits for table in tables)
        if self._exist:
            rows = numbered_pages([storage.address(table.file) for table in tables], self._template)
            connection.execute(f"CREATE TEMPORARY VIEW page_rows AS {rows}")
            connection.execute(_MATCHED)

    def filled_tables(self) -> Iterator[tuple[int, PageTable]]:
        """Each table that has revisits, by its number, as a local file of pages alone."""
        if not self._exist:
            return
        filled = self._folder / "revisits.parquet"
        self._connection.execute(f"COPY ({_FILLED}) TO {literal(filled)} (ROW_GROUP_SIZE 10_000)")
        counts: Counter[tuple[int, Skip | None]] = Counter()
        for number, is_page, is_foreign, count in self._connection.execute(_COUNTS).fetchall():
            counts[number, None if is_page else Skip.FOREIGN_ORIGINAL if is_foreign else Skip.NO_ORIGINAL] += count
        for number, table in enumerate(self._tables):
            if table.revisits:
                left_out = Counter(
                    {why.value: counts[number, why] for why in (Skip.NO_ORIGINAL, Skip.FOREIGN_ORIGINAL)}
                )
                pages, skipped = table.pages + counts[number, None], dict(Counter(table.skipped) + left_out)
                file = self._merge(number, filled)
                yield number, replace(table, file=str(file), pages=pages, skipped=skipped, revisits=0)
        filled.unlink()

    def _merge(self, number: int, filled: Path) -> Path:
        own = numbered_pages([storage.address(self._tables[number].file)], self._template, number)
        rows = f"FROM ({own}) WHERE revisit IS NULL UNION ALL FROM {parquet([filled])} WHERE shard = {number}"
        file = self._folder / f"with-revisits-{number}.parquet"
        ordered = f"SELECT * EXCLUDE (shard, page) FROM ({rows}) ORDER BY page"
        self._connection.execute(f"COPY ({ordered}) TO {literal(file)} (COMPRESSION zstd, ROW_GROUP_SIZE 20_000)")
        return file

    def describe_missing(
        self, pages: int, condition: str = "true", arguments: object = None, add_to: str = ""
    ) -> str | None:
        """What the revisits with no original do to the figures of so many pages, if they are many."""
        if not self._exist:
            return None
        summary = self._connection.execute(_ORPHANS.format(condition=condition), arguments).fetchall()
        ((orphans, foreign, untyped, first, last, all_say_when, last_revisit),) = summary
        if not orphans or orphans < _MANY * (orphans + pages):
            return None
        sentences = [
            f"This dataset covers only the pages that changed: {100 * orphans // (orphans + pages)}% of its captures "
            f"are revisits with no original{' on their own domain' * bool(foreign)}."
        ]
        if untyped:
            sentences.append(
                f"{'They' if untyped == orphans else 'Some'} state no type, and may be of images or other files."
            )
        if foreign:
            sentences.append(
                f"{'All' if foreign == orphans else 'Some'} repeat another domain's page, and cannot count."
            )
        if foreign < orphans:
            if all_say_when:
                files = f"captured {describe_span(first[:10], last[:10])}"
            else:
                files = f"of the harvests before {last_revisit[:10]}" if last_revisit else "of the earlier harvests"
            has_no_digests = any("digest" not in facts_kept(table.version, from_wat=True) for table in self._tables)
            remedy = f"add the files {files}{add_to}{', or reread the older ones' * has_no_digests}"
            sentences.append(f"For those{' that can' * bool(foreign)}, {remedy}.")
        return " ".join(sentences)
