-- A row is one script that a layout loads, with one library that it is, or with none if no rule recognises it.
-- `file`, `url` and `protocol` are null unless a tag has it as its src. Inline code shows no scheme and no integrity.
-- A counter's image shows its service, but is no script, so it has no host. Nor has a library that markup shows, or one
-- that is implied, and `script` then gives the evidence in words. `in_wat` is whether a WAT file would show the library,
-- and `fact` the column of the page table that shows this script.
-- version: 2
-- split: domain
-- runs: language, tld, domain

-- `seen` needs few of these rows and columns, so making them twice is quicker than holding them.
WITH addressed AS NOT MATERIALIZED (
    SELECT script_tags.*, coalesce(deciding_host, '') AS deciding_host, how = 'inline' AS is_imported
    FROM scripts.script_tags
    LEFT JOIN scripts.deciding_hosts ON deciding_host = host
),

named AS NOT MATERIALIZED (
    SELECT
        layout, how, library, category, version, is_part, is_imported AND coalesce(is_service, false) AS is_widget,
        host, script_domain, external,
        if(is_imported, host || path, url) AS script,
        if(is_imported, NULL, plain_http) AS plain_http,
        if(is_imported, NULL, has_integrity) AS has_integrity,
        if(has_src, nullif(lower(split_part(path, '/', -1)), ''), NULL) AS file,
        if(has_src AND external, if(addressed.plain_http, 'http://', 'https://') || host || path, NULL) AS url,
        if(has_src, protocol, NULL) AS protocol,
        has_src AS in_wat,
        CASE WHEN has_src THEN 'scripts' WHEN is_imported THEN 'imported' WHEN how = 'tag' THEN 'preloaded' ELSE how END AS fact
    FROM addressed
    LEFT JOIN scripts.recognised_addresses USING (deciding_host, path, query)
    UNION ALL
    SELECT
        page, 'inline', library, category, version, is_part, is_widget,
        if(is_script, host, NULL), script_domain, is_script AND script_domain <> domain, address, NULL, NULL,
        NULL, NULL, NULL, false, 'inline'
    FROM scripts.inline_mentions
    JOIN scripts.recognised_inline USING (address, host)
    UNION ALL
    SELECT
        layout, 'markup', library, category, version, false, false,
        NULL, NULL, false, evidence, NULL, NULL,
        NULL, NULL, NULL, bool_or(in_wat), if(bool_or(in_wat), 'traits', 'markers')
    FROM scripts.recognised_markers
    GROUP BY layout, library, category, version, evidence
),

seen AS (
    SELECT
        layout,
        library,
        bool_or(in_wat) AS in_wat,
        max(version) AS any_version,
        max(if(how = 'markup', version, NULL)) AS marked_version
    FROM named
    WHERE library IS NOT NULL
    GROUP BY layout, library
),

seen_stand_ins AS (
    SELECT layout, array_agg(library) AS libraries
    FROM seen
    WHERE library IN (SELECT unnest(stand_ins) FROM scripts.needed_libraries)
    GROUP BY layout
),

needed AS (
    SELECT layout, need AS library, category, min(library) AS needed_by, bool_or(in_wat) AS in_wat
    FROM seen
    JOIN scripts.needed_libraries USING (library)
    LEFT JOIN seen_stand_ins USING (layout)
    WHERE libraries IS NULL OR array_length(array_intersect(libraries, stand_ins)) = 0
    GROUP BY layout, need, category
),

-- A page's markup and its scripts are of one copy of a library, so they share a version that only one side states.
named_and_implied AS (
    SELECT
        layout, how, library, named.category,
        coalesce(version, if(how = 'markup', any_version, marked_version)) AS version,
        is_part, is_widget, host, script_domain, external, script, plain_http, has_integrity, file, url, protocol,
        named.in_wat OR coalesce(needed.in_wat, false) AS in_wat,
        fact
    FROM named
    LEFT JOIN seen USING (layout, library)
    LEFT JOIN needed USING (layout, library)
    UNION ALL
    SELECT
        layout, 'implied', library, category,
        NULL,
        false, false, NULL, NULL, false, 'needed by ' || needed_by, NULL, NULL, NULL, NULL, NULL,
        in_wat,
        NULL
    FROM needed
    ANTI JOIN seen USING (layout, library)
)

SELECT named_and_implied.*, domain, site, tld, language, pages
FROM named_and_implied
JOIN scripts.layouts USING (layout)
