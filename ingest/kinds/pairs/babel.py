"""The published counts of Babel 2012, which are known by their content under any name."""

import hashlib
from collections.abc import Mapping

DATE = "2012"
ALL_PAIRS = 323_712_395
DIGEST = "861463e3168519197087702562da24949d7d32a066dc7438961ebd1e8d55a65c"  # of its sorted lines: source target pairs


def is_babel(counts: Mapping[tuple[str, str], int]) -> bool:
    lines = (f"{source} {target} {pairs}" for (source, target), pairs in sorted(counts.items()))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest() == DIGEST
