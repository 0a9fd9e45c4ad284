-- The steps of every query on moves. It is no product, since it reads two builds: `older_pages` and `newer_pages`, say.
-- A layout's number holds within one build, so `is_newer` goes wherever it does.

WITH addressed AS (
    SELECT false AS is_newer, page, url, host FROM older_pages
    UNION ALL
    SELECT true, page, url, host FROM newer_pages
),

-- Few addresses have a port, a query or an escape, and each `if` spares the others the search for one.
taken_apart AS (
    SELECT
        is_newer, page, host,
        substr(url, strpos(url, '//') + 2) AS whole,
        if(contains(whole, '#'), split_part(whole, '#', 1), whole) AS rest,
        if(contains(rest, '?'), split_part(rest, '?', 1), rest) AS location,
        if(contains(location, ':'), split_part(split_part(location, '/', 1), ':', 2), '') AS port,
        if(contains(location, '/'), substr(location, strpos(location, '/')), '') AS path,
        if(contains(rest, '?'), substr(rest, strpos(rest, '?') + 1), '') AS query
    FROM addressed
),

unescaped AS (
    SELECT
        is_newer, page, host, port, query,
        lower(if(contains(path, '%'), coalesce(try(url_decode(path)), path), path)) AS plain,
        if(contains(plain, ';'), split_part(plain, ';jsessionid=', 1), plain) AS folders
    FROM taken_apart
),

-- As in a CDX key: no scheme, www, letter case, last slash, session or fragment, and the query's parts in order.
placed AS MATERIALIZED (
    SELECT is_newer, page, query, hash(concat(
        if(starts_with(host, 'www'), regexp_replace(host, '^www\d*\.', ''), host),
        if(port IN ('', '80', '443'), '', ':' || port),
        folders,
        if(ends_with(folders, '/'), '', '/')
    )) AS place
    FROM unescaped
),

-- Queries take as long as all the rest of the keys, and two samples share few places.
keyed AS MATERIALIZED (
    SELECT is_newer, page, hash(place, if(query = '', '', array_to_string(list_sort(list_filter(
        string_split(lower(if(contains(query, '%'), coalesce(try(url_decode(query)), query), query)), '&'),
        lambda one: one <> '' AND NOT regexp_full_match(one, $session)
    )), '&'))) AS key
    FROM placed
    SEMI JOIN (FROM placed WHERE is_newer AND place IN (SELECT place FROM placed WHERE NOT is_newer)) USING (place)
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

challenges AS (
    SELECT false AS is_newer, layout FROM older_challenges
    UNION ALL
    SELECT true, layout FROM newer_challenges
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

-- From here on, a site is the hash of its name.
compared AS MATERIALIZED (
    SELECT is_newer, hash(compared_urls.site) AS site, layout, min(page) AS page
    FROM answered JOIN compared_urls USING (key)
    GROUP BY ALL
),

visible AS NOT MATERIALIZED (
    FROM (
        SELECT its.*, library, category, fact, script
        FROM older_loads JOIN (FROM compared WHERE NOT is_newer) AS its USING (layout)
        UNION ALL
        SELECT its.*, library, category, fact, script
        FROM newer_loads JOIN (FROM compared WHERE is_newer) AS its USING (layout)
    )
    WHERE list_contains($facts::VARCHAR[], fact)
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

-- Scripts' addresses are most of a build's bytes, so they are not read unless the rules differ.
seen AS NOT MATERIALIZED (
    SELECT is_newer, site, layout, page, library AS shown, category
    FROM (SELECT * REPLACE (if($rules_differ, script, '') AS script) FROM visible)
    ANTI JOIN read_otherwise USING (site, script, library)
    WHERE library IS NOT NULL AND (NOT $rules_differ OR library IN (FROM shared_libraries))
),

stood_in AS MATERIALIZED (
    SELECT is_newer, layout, stand_ins
    FROM seen
    JOIN (SELECT DISTINCT stand_ins, unnest(string_split(stand_ins, ' or ')) AS shown FROM shared_needs) USING (shown)
),

categories AS (
    SELECT library, category, false AS is_newer FROM older_libraries
    UNION ALL
    SELECT library, category, true FROM newer_libraries
),

-- A library's switches rest only on those of its category.
wanted AS (
    SELECT library FROM categories WHERE category IN (SELECT category FROM categories WHERE library = $about)
    UNION
    SELECT $about
),

-- A library shows itself and all that it needs. What a build itself implied may rest on what the other could not see.
showing AS (
    FROM (
        SELECT DISTINCT library AS shown, library, false AS is_implied, NULL AS stand_ins FROM categories
        UNION ALL
        SELECT library, need, true, stand_ins FROM shared_needs
    )
    WHERE $about = '' OR library IN (FROM wanted)
),

found AS NOT MATERIALIZED (
    FROM seen JOIN showing USING (shown) ANTI JOIN stood_in USING (is_newer, layout, stand_ins)
),

-- A row is one library on one site. Unless that kept it, it has one category, which is null if it was only implied.
moved AS MATERIALIZED (
    SELECT
        site,
        library,
        CASE WHEN bool_and(is_newer) THEN 'added' WHEN bool_or(is_newer) THEN 'kept' ELSE 'dropped' END AS move,
        any_value(category) FILTER (NOT is_implied) AS own_category
    FROM found
    GROUP BY site, library
),

switched AS (
    SELECT site, gone.library AS dropped, come.library AS added, own_category AS category
    FROM (FROM moved WHERE move = 'dropped') AS gone JOIN (FROM moved WHERE move = 'added') AS come USING (site, own_category)
)
