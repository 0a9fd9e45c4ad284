"""A community's name: the language of its sites, if they share one or two, and its leading sites."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ingest.formats.language.codes import MIXED, UNKNOWN, language_name
from studies.tables.formatting import listed

NAMING_SITES = 3
_MAJORITY = 0.6  # as for the pages of a host
_FEWEST_VOTES = 3


class Name(NamedTuple):
    text: str
    language: str


def name_community(sites: Sequence[str], languages: Iterable[str]) -> Name:
    """`sites` has the leading ones first. A site of unknown or mixed language has no vote."""
    leaders = ", ".join(sites[:NAMING_SITES])
    votes = Counter(code for code in languages if code not in (UNKNOWN, MIXED))
    if votes.total() < _FEWEST_VOTES:
        return Name(leaders, UNKNOWN)
    commonest = sorted(votes, key=lambda code: (-votes[code], code))
    for codes in (commonest[:1], commonest[:2]):
        if sum(votes[code] for code in codes) / votes.total() >= _MAJORITY:
            spoken = listed([language_name(code) for code in codes])
            return Name(f"{spoken}: {leaders}", codes[0] if len(codes) == 1 else MIXED)
    return Name(f"Many languages: {leaders}", MIXED)
