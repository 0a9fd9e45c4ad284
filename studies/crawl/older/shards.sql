-- Version 1 names a downloaded file by its address, which may be the secret that opens it.
-- version: 2
-- from: shards 1

WITH last_segments AS (
    SELECT
        *,
        regexp_matches(source, '^(https?|s3)://')
            AND NOT regexp_matches(source, '^(s3://commoncrawl|https?://([\w-]+\.)*commoncrawl\.org)/') AS is_secret,
        split_part(try(url_decode(regexp_replace(source, '^\w+://[^/]*', ''))), '/', -1) AS segment
    FROM stored.shards
),

file_names AS (
    SELECT *, regexp_extract(segment, '^([^;&=?#]*\.[A-Za-z][A-Za-z0-9]{1,6})([;&?#]|$)', 1) AS file_name
    FROM last_segments
),

named AS (
    SELECT *, if(is_secret, coalesce(nullif(file_name, ''), 'download'), source) AS name FROM file_names
)

SELECT
    position,
    shard,
    name AS source,
    state,
    pages,
    replace(
        regexp_replace(
            reason,
            '(the same file as|also in|the start of) (https?|s3)://.*(, (and counts once|which counts instead))',
            '\1 another file\3'
        ),
        source,
        name
    ) AS reason
FROM named
