"""What a reader may have meant by a name that finds nothing. An empty answer would read as an all-clear."""

from collections.abc import Mapping
from difflib import get_close_matches

from studies.builds.reader import OpenBuild
from studies.scripts.needs import HAS_LOADS
from studies.scripts.recognition.file_names import file_key, stem_of
from studies.scripts.tables.large_builds import is_large
from studies.tables.declaration import Query
from studies.tables.formatting import counted
from studies.tables.reading import fetch_once

_MOST_USED = 20_000  # of the names that are held against a typing error
_MOST_EDITS = 2
_NEAREST = f"""
    WITH names AS ({{names}})
    SELECT name FROM names
    WHERE name <> $typed AND abs(length(name) - length($typed)) <= {_MOST_EDITS}
        AND damerau_levenshtein(name, $typed) <= least({_MOST_EDITS}, length($typed) // 5)
    GROUP BY name ORDER BY damerau_levenshtein(name, $typed), sum(pages) DESC, name LIMIT 1
"""
_FILES = f"SELECT file AS name, pages FROM script_files ORDER BY pages DESC, file LIMIT {_MOST_USED}"
_LOADED_OTHERWISE = """
    SELECT count(DISTINCT domain) AS domains FROM loads
    WHERE protocol IS NULL AND how <> 'tag' AND ends_with(lower(split_part(script, '?', 1)), '/' || $name)
"""
_HOSTS = f"""
    SELECT unnest([host, regexp_replace(host, '^[^.]*\\.', '')]) AS name, pages
    FROM (FROM {{hosts}} ORDER BY pages DESC, host LIMIT {_MOST_USED})
"""


def library_hint(typed: str, spelling: Mapping[str, str]) -> str:
    """`spelling` has the known libraries by their names in lower case."""
    stem = stem_of(typed.rpartition("/")[2])
    by_key = {
        file_key(stem_of(name) or name).replace(" ", ""): spelling[name] for name in sorted(spelling, reverse=True)
    }
    if stem and (library := by_key.get(file_key(stem))):
        return f"Did you mean {library}?"
    if names := _split_into(typed.split(), spelling):
        return f"Put commas between names: {', '.join(names)}."
    if close := get_close_matches(typed, spelling, n=1, cutoff=0.8 if stem else 0.6):
        return f"Did you mean {spelling[close[0]]}?"
    return "It looks like a file's name, so search the files for it." if stem else ""


def _split_into(words: list[str], spelling: Mapping[str, str]) -> list[str]:
    """The known names that the words make up, taking the longest each time. Empty if a word is left over."""
    names = []
    while words:
        length = next(
            (length for length in range(min(len(words), 6), 0, -1) if " ".join(words[:length]) in spelling), 0
        )
        if not length:
            return []
        names.append(spelling[" ".join(words[:length])])
        words = words[length:]
    return names


def file_hint(build: OpenBuild, typed: str) -> str:
    if len(words := typed.split()) > 1 and all(map(stem_of, words)):
        return f"Put commas between names: {', '.join(words)}."
    name = typed.rpartition("/")[2].partition("?")[0]
    # With a wrong letter, or else with no ending or with a folder.
    guesses = Query(
        f"FROM ({_FILES}) WHERE name IN ($name, $name || '.js', $name || '.min.js') LIMIT 1", {"name": name}
    )
    rows = fetch_once(build, guesses) or fetch_once(build, Query(_NEAREST.format(names=_FILES), {"typed": name}))
    # This reads every script's address, which in a large build is not worth it once there is a guess.
    is_worth_asking = build.has(HAS_LOADS) and not (rows and is_large(build))
    if is_worth_asking and (others := fetch_once(build, Query(_LOADED_OTHERWISE, {"name": name}))[0]["domains"]):
        return f"Deferred scripts or inline code load it on {counted(others, 'domain')}."
    return f"Did you mean {rows[0]['name']}?" if rows else ""


def host_hint(build: OpenBuild, typed: str, hosts: str = "script_hosts") -> str:
    """A host that the rules or lists name is spelled right, even where the product `hosts` lacks it."""
    listed = "SELECT host, 0 FROM known_hosts" if build.holds(["known_hosts"]) else "SELECT '', 0"
    if fetch_once(build, Query(f"FROM ({listed}) AS listed(name) WHERE name = $typed", {"typed": typed})):
        return ""
    names = f"{_HOSTS.format(hosts=hosts)} UNION ALL {listed}"
    bare = Query(
        f"FROM ({names}) WHERE name = $bare AND name <> $typed LIMIT 1",
        {"typed": typed, "bare": typed.removeprefix("www.")},
    )
    rows = fetch_once(build, bare) or fetch_once(build, Query(_NEAREST.format(names=names), {"typed": typed}))
    return f"Did you mean {rows[0]['name']}?" if rows else ""
