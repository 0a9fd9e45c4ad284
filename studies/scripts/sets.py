"""What a page loads, stored once for each distinct set as one string that can be searched quickly."""

SEPARATOR = "\n"  # in no library's name, and percent-encoded in file names
TOP_FILES = 100  # whose pairs are stored; a search finds the companions of any other

MEMBERS = "string_split(members[2:-2], chr(10))"


def as_member(name: str) -> str:
    """What a set's string contains if the set holds this name."""
    return f"{SEPARATOR}{name}{SEPARATOR}"
