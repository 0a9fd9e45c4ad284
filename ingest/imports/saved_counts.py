"""A whole number as spreadsheets save it."""

import re

MAX_COUNT = 10**13

_GROUPING = r"[,.' \u00a0\u202f’]"
_PLAIN_COUNT = re.compile(r"\+?(\d{1,20})(?:[.,]00?)?", re.ASCII)
_GROUPED_COUNT = re.compile(
    rf"[1-9]\d{{0,2}}({_GROUPING})\d{{3}}(?:\1\d{{3}}){{0,5}}(?=(?:(?!\1)[.,]00?)?\Z)", re.ASCII
)
_SCIENTIFIC_COUNT = re.compile(r"(\d)[.,]?(\d{0,20})[eE]\+?(\d\d?)", re.ASCII)


def saved_count(text: str) -> int:
    if plain := _PLAIN_COUNT.fullmatch(text):
        count = int(plain[1])
    elif grouped := _GROUPED_COUNT.match(text):
        count = int(re.sub(_GROUPING, "", grouped[0]))
    elif scientific := _SCIENTIFIC_COUNT.fullmatch(text):
        if len(scientific[2]) != int(scientific[3]):
            raise ValueError(f"the count {text!r} may have been rounded; save it as plain digits")
        count = int(scientific[1] + scientific[2])
    else:
        raise ValueError(f"the count {text[:40]!r} is not a whole number of zero or more")
    if count > MAX_COUNT:
        raise ValueError(f"the count {text} is over the limit of {MAX_COUNT:,}")
    return count
