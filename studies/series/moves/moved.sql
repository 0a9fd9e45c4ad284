-- The steps of every query on moves. It is no product, since it reads two builds: `older_pages` and `newer_pages`, say.
-- A layout's number holds within one build, so `is_newer` goes wherever it does.

WITH addressed AS (
    SELECT false AS is_newer, page, url, host FROM older_pages
    UNION ALL
    SELECT true, page, url, host FROM newer_pages
),

taken_apart AS (
    SELECT is_newer, page, host, regexp_extract(
        lower(if(contains(url, '%'), coalesce(try(url_decode(url)), url), url)),
        '^[^/]*//(?:[^/?#]*@)?[^/?#:]*(?::(?:80|443)?\b)?([^/?#]*)([^?#]*)\??([^#]*)', ['port', 'path', 'query']
    ) AS parts
    FROM addressed
),

-- As in a CDX key: no scheme, www, letter case, last slash, session or fragment, and the query's parts in order.
keyed AS MATERIALIZED (
    SELECT is_newer, page, hash(concat(
        if(starts_with(host, 'www'), regexp_replace(host, '^www\d*\.', ''), host),
        parts.port,
        rtrim(if(contains(parts.path, ';'), regexp_replace(parts.path, ';jsessionid=.*', ''), parts.path), '/'),
        '?',
        if(parts.query = '', '', array_to_string(list_sort(list_filter(
            string_split(parts.query, '&'),
            lambda one: NOT regexp_full_match(one, '(?:jsessionid|phpsessid|sid)=\w{32}|(?:aspsessionid\w{8}|cfid|cftoken)=.*|')
        )), '&'))
    )) AS key
    FROM taken_apart
),

captures AS MATERIALIZED (
    SELECT is_newer, key, page, layout, coalesce(subsite, domain) AS site
    FROM (FROM keyed WHERE NOT is_newer AND key IN (SELECT key FROM keyed WHERE is_newer))
    JOIN older_page_layouts USING (page)
    JOIN (SELECT layout, site AS host, domain FROM older_layouts) USING (layout)
    LEFT JOIN older_subsites USING (host)
    UNION ALL
    SELECT is_newer, key, page, layout, coalesce(subsite, domain)
    FROM (FROM keyed WHERE is_newer AND key IN (SELECT key FROM keyed WHERE NOT is_newer))
    JOIN newer_page_layouts USING (page)
    JOIN (SELECT layout, site AS host, domain FROM newer_layouts) USING (layout)
    LEFT JOIN newer_subsites USING (host)
),

loaded AS MATERIALIZED (
    SELECT false AS is_newer, layout, library, category, fact, script
    FROM older_loads WHERE layout IN (SELECT layout FROM captures WHERE NOT is_newer) AND fact IS NOT NULL
    UNION ALL
    SELECT true, layout, library, category, fact, script
    FROM newer_loads WHERE layout IN (SELECT layout FROM captures WHERE is_newer) AND fact IS NOT NULL
),

-- A guard's script is on ordinary pages too, so it marks a challenge only where there is no other.
challenges AS (
    SELECT is_newer, layout
    FROM loaded
    WHERE fact = 'scripts'
    GROUP BY is_newer, layout
    HAVING bool_or(regexp_matches(script, $challenge_script)) OR bool_and(regexp_matches(script, $guard_script))
    UNION ALL
    SELECT false, layout FROM older_marked_challenges
    UNION ALL
    SELECT true, layout FROM newer_marked_challenges
),

answered AS (
    FROM captures ANTI JOIN challenges USING (is_newer, layout)
),

-- The two may have different lists, and the longest entry of either wins.
compared_urls AS MATERIALIZED (
    SELECT key, arg_max(site, (length(site), site)) AS site
    FROM answered
    GROUP BY key
    HAVING bool_or(is_newer) AND bool_or(NOT is_newer)
),

compared AS MATERIALIZED (
    SELECT is_newer, compared_urls.site, layout, min(page) AS page
    FROM answered JOIN compared_urls USING (key)
    GROUP BY ALL
),

visible AS (
    FROM compared JOIN loaded USING (is_newer, layout) WHERE fact IN (FROM shared_facts)
),

-- A script that is still there has not moved, whatever other rules make of it.
read_otherwise AS (
    SELECT site, script, unnest(list_filter(
        list_concat(before, after), lambda one: list_contains(before, one) <> list_contains(after, one)
    )) AS library
    FROM (
        SELECT site, script, list(library) FILTER (NOT is_newer) AS before, list(library) FILTER (is_newer) AS after
        FROM visible WHERE $rules_differ GROUP BY site, script
    )
),

seen AS MATERIALIZED (
    SELECT is_newer, site, layout, page, library, category, script
    FROM visible ANTI JOIN read_otherwise USING (site, script, library)
    WHERE library IS NOT NULL AND (NOT $rules_differ OR library IN (FROM shared_libraries))
),

-- What a build itself implied may rest on something that the other could not see.
implied AS (
    SELECT is_newer, site, layout, page, need AS library, 'needed by ' || library AS script
    FROM seen AS needing JOIN shared_needs USING (library)
    WHERE stand_ins = '' OR NOT EXISTS (
        FROM seen WHERE is_newer = needing.is_newer AND layout = needing.layout
            AND library IN (SELECT unnest(string_split(stand_ins, ' or ')) FROM shared_needs)
            AND list_contains(string_split(stand_ins, ' or '), library)
    )
),

found AS (
    SELECT *, false AS is_implied FROM seen
    UNION ALL BY NAME
    SELECT *, true AS is_implied FROM implied
),

-- A row is one library on one site. Its category is null if it was only implied.
moved AS MATERIALIZED (
    SELECT
        site,
        library,
        CASE WHEN bool_and(is_newer) THEN 'added' WHEN bool_or(is_newer) THEN 'kept' ELSE 'dropped' END AS move,
        min(category) AS own_category
    FROM found
    GROUP BY site, library
),

switched AS (
    SELECT site, gone.library AS dropped, come.library AS added, own_category AS category
    FROM (FROM moved WHERE move = 'dropped') AS gone JOIN (FROM moved WHERE move = 'added') AS come USING (site, own_category)
)
