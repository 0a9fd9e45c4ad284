"""What a page loads, stored once for each distinct set in a form that is quick to search.

`common` has a bit for each of the most used names. `rare` holds the others, each between two separators.
"""

SEPARATOR = "\n"  # in no library's name, and percent-encoded in file names
COMMON_NAMES = 64
TOP_FILES = 100  # whose pairs are stored; a search finds the companions of any other

RARE_NAMES = "list_filter(string_split(rare, chr(10)), lambda name: name <> '')"


def as_rare(name: str) -> str:
    """What `rare` contains if the set holds this name."""
    return f"{SEPARATOR}{name}{SEPARATOR}"


def named_sets(item: str, sets: str) -> str:
    """A query that adds the sorted list `names` to some sets."""
    return f"""
        SELECT sets.*, list_sort([one.name FOR one IN bits IF common & one.flag <> 0] || {RARE_NAMES}) AS names
        FROM ({sets}) sets, (SELECT coalesce(list({{name: name, flag: flag}}), []) AS bits FROM common_{item})
    """
