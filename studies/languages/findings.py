"""What the language study says in words, and how its pages open."""

from ingest.formats.language.codes import language_name
from studies.builds.needs import HAS_LINKS
from studies.builds.reader import OpenBuild
from studies.languages import paper
from studies.languages.filters import COUNT_OF, COUNTED_AS, PairFilters
from studies.languages.limits import THIN_DOMAINS
from studies.languages.linking import Way
from studies.languages.measured import why_unmeasured
from studies.languages.tables import LANGUAGE_PAIRS
from studies.tables.declaration import AnyTable, Row
from studies.tables.description import date_of
from studies.tables.formatting import counted, listed
from studies.tables.intervals import interval_clause
from studies.tables.selection import Selection

ALL_PAIRS = {"same": "1"}

_ENOUGH_PAIRS = 3
_LEADING_PAIRS = 200


def is_too_small(build: OpenBuild, table: AnyTable = LANGUAGE_PAIRS, linking: str = "") -> bool:
    return Selection(table, build, _sound_filters(build) | {"linking": linking}).count() < _ENOUGH_PAIRS


def opening_filters(build: OpenBuild, table: AnyTable = LANGUAGE_PAIRS, linking: str = "") -> dict[str, str]:
    return ALL_PAIRS if is_too_small(build, table, linking) else _sound_filters(build)


def _sound_filters(build: OpenBuild) -> dict[str, str]:
    return {"same": "0"} | ({"min_domains": str(THIN_DOMAINS)} if build.has(HAS_LINKS) else {})


def headline(pairs: Selection[PairFilters]) -> str:
    """Quotes the largest flow between two names that is not in doubt, and says where it stands among all."""
    count, doubts = COUNT_OF[pairs.parameters.measure], pairs.presentation.doubts
    flows = _leading_flows(pairs, count)
    if quoted := next((row for row in flows if not doubts(row)), None):
        finding = f"{describe_pair(pairs, quoted)} {_standing(pairs, quoted, flows)}"
    else:
        finding = f"No pair of different {pairs.parameters.nouns} here has enough evidence to quote."
    if suspects := [pair_name(row, "to") for row in flows if paper.CHARSET_ERROR in doubts(row)]:
        verdict = "is a probable charset error" if len(suspects) == 1 else "are probable charset errors"
        finding += f" {listed(suspects)} {verdict}."
    return finding


def _leading_flows(pairs: Selection[PairFilters], count: str) -> list[Row]:
    """Largest first, and at least down to one that is smaller than a sound one. Of the paper's, all are judged."""

    def flows(limit: int | None) -> list[Row]:
        return [row for row in pairs.rows(limit, sort=f"-{count}") if row["source"] != row["target"]]

    leading = [] if paper.is_the_papers(pairs.build) else flows(_LEADING_PAIRS)
    is_enough = any(row[count] > leading[-1][count] and not pairs.presentation.doubts(row) for row in leading)
    return leading if is_enough else flows(None)


def _standing(pairs: Selection[PairFilters], quoted: Row, flows: list[Row]) -> str:
    measure = pairs.parameters.measure
    count = COUNT_OF[measure]
    larger = [row for row in flows if row[count] > quoted[count]]
    tied = any(row is not quoted and row[count] == quoted[count] for row in flows)
    shown = " among the pairs shown" if pairs.parameters.hides_flows(pairs.build) else ""
    opening = f"By number of {COUNTED_AS[measure]}s, that {'ties for' if tied else 'is'} the"
    if not larger:
        return f"{opening} largest flow between {pairs.parameters.nouns}{shown}."
    evidence = "thin" if all(row["thin"] for row in larger) else "doubtful"
    return f"{opening} next largest{shown} after {counted(len(larger), 'flow')} with {evidence} evidence."


def pair_name(row: Row, between: str = "→") -> str:
    return f"{language_name(row['source'])} {between} {language_name(row['target'])}"


def describe_pair(pairs: Selection[PairFilters], row: Row) -> str:
    source, target = (pairs.parameters.name_of(row[end]) for end in ("source", "target"))
    linking = f"{source} {pairs.parameters.way.noun}"
    linked = f"{target} {'ones' if pairs.parameters.way is Way.HOSTS else 'sites'}"
    if pairs.parameters.measure == "domain_share":
        return (
            f"Of the domains with {linking}, {pairs.readable(row, 'domain_share')} link to {linked} "
            f"({row['domains']:,} of {counted(row['source_domains'], 'domain')})."
        )
    evidence = counted(row["pairs"], "link")
    if row["domains"] is not None:
        evidence += f" from {counted(row['domains'], 'domain')}"
    share = pairs.readable(row, "pair_share")
    whole = f"the links from {linking} to {pairs.parameters.linked_sites}"
    evidence += interval_clause(row, "pair_share")
    # An import can be of any age, and has no crawl in its source to tell it.
    if not pairs.build.has(HAS_LINKS) and (date := date_of(pairs.build)):
        return f"In the counts of {date}, of {whole}, {share} went to {linked} ({evidence})."
    return f"Of {whole}, {share} go to {linked} ({evidence})."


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
