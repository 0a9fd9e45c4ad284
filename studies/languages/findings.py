"""What the language study says in words, and how its pages open."""

from functools import reduce
from operator import and_

from ingest.reading.language_codes import language_name
from studies.index import Index
from studies.languages.filters import PairFilters
from studies.languages.limits import THIN_DOMAINS
from studies.languages.tables import LANGUAGE_PAIRS
from studies.manifest import Need
from studies.tables.declaration import Row
from studies.tables.filters import Condition
from studies.tables.reading import fetch
from studies.tables.selection import Selection
from studies.tables.wording import counted, percent

PAPER_MATRIX = {"measure": "pair_share", "min_share": "2", "exclude": "en", "same": "0"}
PAPER_TABLE = PAPER_MATRIX | {"min_share": "6", "min_count": "1001"}
ALL_PAIRS = {"same": "1"}

_ENOUGH_PAIRS = 3


def is_too_small(index: Index) -> bool:
    return Selection(LANGUAGE_PAIRS, index, _sound_filters(index)).count() < _ENOUGH_PAIRS


def opening_filters(index: Index) -> dict[str, str]:
    return ALL_PAIRS if is_too_small(index) else _sound_filters(index)


def _sound_filters(index: Index) -> dict[str, str]:
    return {"same": "0"} | ({"min_domains": str(THIN_DOMAINS)} if index.has(Need.PAGES) else {})


def headline(pairs: Selection) -> str:
    sound = [row for row in pairs.rows(sort="") if row["source"] != row["target"] and not row["thin"]]
    if not sound:
        return "No pair of different languages here has enough evidence to quote."
    return f"{describe_pair(sound[0])} That is the largest flow between languages with these filters."


def describe_pair(row: Row) -> str:
    source, target = language_name(row["source"]), language_name(row["target"])
    evidence = counted(row["pairs"], "host pair")
    if row["domains"] is not None:
        evidence += f" from {counted(row['domains'], 'domain')}"
    share = percent(row["pair_share"])
    return f"Of the links from {source} sites to sites of known language, {share} go to {target} ones ({evidence})."


def why_empty(filters: PairFilters) -> str:
    """Names the filters that, each on its own, stand between the reader and some rows."""
    conditions = filters.conditions()

    def passes(names: list[str]) -> bool:
        combined = reduce(and_, (conditions[name] for name in names), Condition())
        return bool(fetch(filters.index, combined.applied_to("language_pairs")))

    if not passes([]):
        return "This dataset has no link between two hosts of known language."
    culprits = [name for name in conditions if not passes([name])]
    culprits = culprits or [name for name in conditions if passes([other for other in conditions if other != name])]
    named = " and ".join(f"“{filters.fields[name].label}”" for name in culprits or conditions)
    return f"No pair passes {named}. Loosen {'it' if len(culprits) == 1 else 'them'} to see pairs."
