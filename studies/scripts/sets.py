"""The shape of the product name_sets, which its .sql file explains."""

COMMON_NAMES = 63  # one bit each in a signed 64-bit mask
TOP_FILES = 100  # whose pairs are stored; a search finds the companions of any other


def as_rare(name: str) -> str:
    """What the column `rare` contains if the set holds this name."""
    return f"\n{name}\n"
