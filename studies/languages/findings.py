"""What the language study says in words, and how its pages open."""

from ingest.formats.language.codes import language_name
from studies.builds.needs import HAS_LINKS
from studies.builds.reader import OpenBuild
from studies.charts.declaration import AnyChart
from studies.languages.charts import CHORD, PARTNERS
from studies.languages.filters import COUNT_OF, COUNTED_AS, PairFilters
from studies.languages.limits import THIN_DOMAINS
from studies.languages.linking import Way
from studies.languages.measured import why_unmeasured
from studies.languages.tables import LANGUAGE_PAIRS
from studies.tables.declaration import AnyTable, Query, Row
from studies.tables.description import dated
from studies.tables.formatting import counted, listed, percent
from studies.tables.intervals import interval_clause
from studies.tables.reading import fetch_once
from studies.tables.selection import Selection

ALL_PAIRS = {"same": "1"}

_ENOUGH_PAIRS = 3
_LEADING_PAIRS = 200
_NEARLY_ALL = 0.95


def is_too_small(build: OpenBuild, table: AnyTable = LANGUAGE_PAIRS, linking: str = "") -> bool:
    return Selection(table, build, _sound_filters(build) | {"linking": linking}).count() < _ENOUGH_PAIRS


def opening_filters(build: OpenBuild, table: AnyTable = LANGUAGE_PAIRS, linking: str = "") -> dict[str, str]:
    return ALL_PAIRS if is_too_small(build, table, linking) else _sound_filters(build)


def _sound_filters(build: OpenBuild) -> dict[str, str]:
    return {"same": "0"} | ({"min_domains": str(THIN_DOMAINS)} if build.has(HAS_LINKS) else {})


def opening_chart(build: OpenBuild) -> AnyChart:
    """Where nearly all links start in one language, a chord diagram is a disc, and bars say more."""
    sql = "SELECT max(pairs) / sum(pairs) AS part FROM (SELECT sum(pairs) AS pairs FROM language_pairs GROUP BY source)"
    is_of_one = build.manifest.chosen_language or (fetch_once(build, Query(sql))[0]["part"] or 0) >= _NEARLY_ALL
    return PARTNERS if is_of_one else CHORD


def headline(pairs: Selection[PairFilters]) -> str:
    """Quotes the largest flow between two names that is not in doubt, and says where it stands among all."""
    flows = _leading_flows(pairs, COUNT_OF[pairs.parameters.measure])
    if quoted := next((row for row in flows if not pairs.presentation.doubts(row)), None):
        return f"{describe_pair(pairs, quoted)} {_standing(pairs, quoted, flows)}"
    return f"No pair of different {pairs.parameters.nouns} here has enough evidence to quote."


def _leading_flows(pairs: Selection[PairFilters], count: str) -> list[Row]:
    """Largest first, and at least down to one that is smaller than a sound one."""

    def flows(limit: int | None) -> list[Row]:
        return [row for row in pairs.rows(limit, sort=f"-{count}") if row["source"] != row["target"]]

    leading = flows(_LEADING_PAIRS)
    is_enough = any(row[count] > leading[-1][count] and not pairs.presentation.doubts(row) for row in leading)
    return leading if is_enough else flows(None)


def _standing(pairs: Selection[PairFilters], quoted: Row, flows: list[Row]) -> str:
    filters, count = pairs.parameters, COUNT_OF[pairs.parameters.measure]
    things, shown = f"{COUNTED_AS[filters.measure]}s", " shown here" * filters.hides_flows(pairs.build)
    if larger := [row for row in flows if row[count] > quoted[count]]:
        evidence = "thin" if all(row["thin"] for row in larger) else "doubtful"
        return f"Only {counted(len(larger), 'pair')}{shown} had more {things}, on {evidence} evidence."
    if any(row is not quoted and row[count] == quoted[count] for row in flows):
        return f"That tied for the most {things} of any pair of {filters.nouns}{shown}."
    return f"No other pair of {filters.nouns}{shown} had as many {things}."


def pair_name(row: Row, between: str = "→") -> str:
    return f"{language_name(row['source'])} {between} {language_name(row['target'])}"


def describe_pair(pairs: Selection[PairFilters], row: Row) -> str:
    source, target = (pairs.parameters.name_of(row[end]) for end in ("source", "target"))
    linking = f"{source} {pairs.parameters.way.noun}"
    linked = f"{target} {'ones' if pairs.parameters.way is Way.HOSTS else 'sites'}"
    share = pairs.readable(row, pairs.parameters.measure)
    if pairs.parameters.measure == "domain_share":
        whole = f"{counted(row['source_domains'], 'domain')} with {linking}"
        return dated(pairs.build, f"{share} of the {whole} linked to {linked}")
    whole = f"{counted(row['source_pairs'], 'link')} from {linking} to {pairs.parameters.linked_sites}"
    return dated(pairs.build, f"{share} of the {whole} went to {linked}")


def describe_evidence(row: Row) -> str:
    """To follow `describe_pair`."""
    domains = "" if row["domains"] is None else f" from {counted(row['domains'], 'domain')}"
    top = "" if (share := row["top_target_share"]) is None else f" The most linked host has {percent(share)} of them."
    return f"That is {counted(row['pairs'], 'link')}{domains}{interval_clause(row, 'pair_share')}.{top}"


def describe_totals(languages: Selection[PairFilters], row: Row) -> str:
    """The sides of a row of `languages` that were measured."""
    incoming, outgoing = row["incoming"], row["outgoing"]
    if incoming is not None:
        chosen = languages.build.manifest.chosen_language
        others = f"pages in {languages.parameters.name_of(chosen)}" if chosen else "other languages"
        sides = f"{counted(incoming, 'link')} coming in from {others}"
        sides += "" if outgoing is None else f" and {outgoing:,} going out"
    elif outgoing is not None:
        sides = f"{counted(outgoing, 'link')} going out to other languages"
    else:
        return ""
    among = ", among the pairs that pass the filters" * languages.parameters.hides_flows(languages.build)
    return f"{languages.readable(row, 'language')} has {sides}{among}."


def why_empty(pairs: Selection[PairFilters]) -> str:
    none_at_all = f"This dataset has no link between {pairs.parameters.linked_hosts}."
    return why_unmeasured(pairs) or why_none_passes(pairs) or none_at_all


def why_none_passes(pairs: Selection[PairFilters]) -> str:
    """Names each filter that no pair passes or else some that no pair passes together. Empty if there are no pairs."""
    conditions = pairs.parameters.conditions(pairs.build)

    def passes(names: list[str]) -> bool:
        values = {name: value for name, value in pairs.given.items() if name in names or name not in conditions}
        return bool(Selection(pairs.table, pairs.build, values).count())

    if not passes([]):
        return ""
    if not (culprits := [name for name in conditions if not passes([name])]):
        culprits = list(conditions)
        for name in conditions:
            if not passes(others := [other for other in culprits if other != name]):
                culprits = others
    named = listed([f"“{pairs.parameters.form_fields()[name].label}”" for name in culprits])
    return f"No pair passes {named}. Loosen {'it' if len(culprits) == 1 else 'them'}."
