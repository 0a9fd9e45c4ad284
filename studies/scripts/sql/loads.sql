-- A row is one script that a layout loads, with one library that it is, or with none if no rule recognises it.
-- `file`, `url` and `protocol` are null unless a tag has it as its src. Inline code shows no scheme and no integrity.
-- A counter's image shows its service, but is no script, so it has no host.
-- version: 1
-- split: domain
-- runs: language, tld, domain

WITH addressed AS (
    SELECT script_tags.*, coalesce(deciding_host, '') AS deciding_host
    FROM scripts.script_tags
    LEFT JOIN scripts.deciding_hosts ON deciding_host = host
),

tags_and_inline AS (
    SELECT
        layout, how, library, category, version, is_part, false AS is_widget,
        host, script_domain, external, url AS script, plain_http, has_integrity,
        if(has_src, nullif(file, ''), NULL) AS file,
        if(has_src AND external, if(plain_http, 'http://', 'https://') || host || path, NULL) AS url,
        if(has_src, protocol, NULL) AS protocol
    FROM addressed
    LEFT JOIN scripts.recognised_addresses USING (deciding_host, path, query)
    UNION ALL
    SELECT
        page, 'inline', library, category, version, is_part, is_widget,
        if(is_script, host, NULL), script_domain, is_script AND script_domain <> domain, address, NULL, NULL,
        NULL, NULL, NULL
    FROM scripts.inline_mentions
    JOIN scripts.recognised_inline USING (address, host)
)

SELECT tags_and_inline.*, domain, site, tld, language, pages
FROM tags_and_inline
JOIN scripts.layouts USING (layout)
