-- The steps of every query on moves. It is no product, since it reads two builds: `older_pages` and `newer_pages`, say.
-- A layout's number holds within one build, so `is_newer` goes wherever it does.

WITH addressed AS (
    SELECT false AS is_newer, page, url, host FROM older_pages
    UNION ALL
    SELECT true, page, url, host FROM newer_pages
),

taken_apart AS (
    SELECT
        is_newer, page, host,
        split_part(substr(url, strpos(url, '//') + 2), '#', 1) AS rest,
        split_part(rest, '?', 1) AS location,
        split_part(location, '/', 1) AS authority,
        split_part(authority, ':', 2) AS port,
        substr(location, length(authority) + 1) AS path,
        substr(rest, length(location) + 2) AS query
    FROM addressed
),

unescaped AS (
    SELECT
        is_newer, page, host, port,
        lower(if(contains(path, '%'), coalesce(try(url_decode(path)), path), path)) AS path,
        lower(if(contains(query, '%'), coalesce(try(url_decode(query)), query), query)) AS query
    FROM taken_apart
),

-- As in a CDX key: no scheme, www, letter case, last slash, session or fragment, and the query's parts in order.
keyed AS MATERIALIZED (
    SELECT is_newer, page, hash(concat(
        if(starts_with(host, 'www'), regexp_replace(host, '^www\d*\.', ''), host),
        if(port IN ('', '80', '443'), '', ':' || port),
        rtrim(split_part(path, ';jsessionid=', 1), '/'),
        '?',
        if(query = '', '', array_to_string(list_sort(list_filter(
            string_split(query, '&'), lambda one: one <> '' AND NOT regexp_full_match(one, $session)
        )), '&'))
    )) AS key
    FROM unescaped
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

loaded AS NOT MATERIALIZED (
    SELECT false AS is_newer, layout, library, category, fact, script FROM older_loads
    UNION ALL
    SELECT true, layout, library, category, fact, script FROM newer_loads
),

-- A challenge has few scripts, and to search the addresses of all would take as long as all the rest.
with_few_scripts AS (
    SELECT is_newer, layout
    FROM loaded SEMI JOIN captures USING (is_newer, layout)
    WHERE fact = 'scripts'
    GROUP BY is_newer, layout
    HAVING count(*) <= 4
),

-- A guard's script is on ordinary pages too, so it marks a challenge only where there is no other.
challenges AS (
    SELECT is_newer, layout
    FROM loaded SEMI JOIN with_few_scripts USING (is_newer, layout)
    WHERE fact = 'scripts'
    GROUP BY is_newer, layout
    HAVING bool_or(regexp_matches(script, $challenge_script)) OR bool_and(regexp_matches(script, $guard_script))
    UNION ALL
    SELECT false, layout FROM older_marked_challenges
    UNION ALL
    SELECT true, layout FROM newer_marked_challenges
),

answered AS MATERIALIZED (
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

visible AS NOT MATERIALIZED (
    FROM loaded JOIN compared USING (is_newer, layout) WHERE list_contains($facts::VARCHAR[], fact)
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

stood_in AS (
    SELECT is_newer, layout, stand_ins
    FROM seen JOIN (SELECT DISTINCT stand_ins, unnest(string_split(stand_ins, ' or ')) AS library FROM shared_needs)
        USING (library)
),

-- What a build itself implied may rest on something that the other could not see.
implied AS (
    SELECT is_newer, site, layout, page, need AS library, 'needed by ' || library AS script
    FROM seen JOIN shared_needs USING (library) ANTI JOIN stood_in USING (is_newer, layout, stand_ins)
),

found AS (
    SELECT *, false AS is_implied FROM seen
    UNION ALL BY NAME
    SELECT *, true AS is_implied FROM implied
),

-- A row is one library on one site. Unless that kept it, it has one category, which is null if it was only implied.
moved AS MATERIALIZED (
    SELECT
        site,
        library,
        CASE WHEN bool_and(is_newer) THEN 'added' WHEN bool_or(is_newer) THEN 'kept' ELSE 'dropped' END AS move,
        any_value(category) AS own_category
    FROM found
    GROUP BY site, library
),

switched AS (
    SELECT site, gone.library AS dropped, come.library AS added, own_category AS category
    FROM (FROM moved WHERE move = 'dropped') AS gone JOIN (FROM moved WHERE move = 'added') AS come USING (site, own_category)
)
