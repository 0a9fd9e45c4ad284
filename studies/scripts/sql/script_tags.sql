-- A row is one script tag of a layout, with its URL taken apart. A deferred one may have it under another name than src.
-- A module that is preloaded counts as a tag with no src, and one that is imported as inline code.
-- version: 2
-- split: domain

WITH first_pages AS (
    SELECT layout, layouts.domain, scripts, deferred, preloaded, imported
    FROM scripts.layouts
    JOIN recipe.page_tables ON page = layout
),

sources AS (
    SELECT layout, domain, unnest(scripts) AS script FROM first_pages
),

deferred_tags AS (
    SELECT layout, domain, unnest(deferred) AS script, scripts FROM first_pages WHERE array_length(deferred) > 0
),

deferred_sources AS (
    SELECT DISTINCT layout AS its_layout, script.src AS its_src FROM deferred_tags WHERE list_contains(scripts, script)
),

preloads AS (
    SELECT layout, domain, unnest(preloaded) AS script, list_transform(scripts, lambda one: one.url) AS tag_urls
    FROM first_pages
    WHERE array_length(preloaded) > 0
),

imports AS (
    SELECT layout, domain, unnest(imported) AS script FROM first_pages
),

tags AS (
    SELECT layout, domain, script, true AS has_src, if(its_src IS NULL, 'tag', 'deferred') AS how
    FROM sources
    LEFT JOIN deferred_sources ON its_layout = layout AND its_src = script.src
    UNION ALL
    SELECT layout, domain, script, false, 'deferred'
    FROM deferred_tags
    WHERE NOT list_contains(scripts, script)
    UNION ALL
    SELECT layout, domain, script, false, 'tag' FROM preloads WHERE NOT list_contains(tag_urls, script.url)
    UNION ALL
    SELECT layout, domain, script, false, 'inline' FROM imports
),

without_fragments AS (
    SELECT *, split_part(script.url, '#', 1) AS url, starts_with(script.url, 'http:') AS plain_http FROM tags
),

without_queries AS (
    SELECT *, split_part(url, '?', 1) AS location FROM without_fragments
),

-- A resolved URL is in standard form: http(s)://authority/path.
without_schemes AS (
    SELECT *, substring(location, if(plain_http, 8, 9)) AS rest FROM without_queries
)

SELECT
    layout,
    how,
    has_src,
    url,
    script.host AS host,
    script.domain AS script_domain,
    script.domain IS DISTINCT FROM domain AS external,
    script.integrity IS NOT NULL AS has_integrity,
    plain_http,
    CASE
        WHEN starts_with(script.src, 'https://') THEN 'https'
        WHEN regexp_matches(script.src, '^[\x00- ]*[/\\]{2}') THEN 'protocol-relative'
        WHEN NOT regexp_matches(script.src, '(?i)^[\x00- ]*https?:') THEN 'relative'
        WHEN plain_http THEN 'http'
        ELSE 'https'
    END AS protocol,
    substring(rest, strpos(rest, '/')) AS path,
    substring(url, length(location) + 2) AS query
FROM without_schemes
