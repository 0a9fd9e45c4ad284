"""The groups in a few sentences."""

from math import comb
from typing import NamedTuple

from ingest.formats.type_names import ESTIMATE
from studies.crawl.web_ranks import is_of_the_best_ranked
from studies.groups.chance import Tally, is_a_difference
from studies.groups.conditions import Grouped
from studies.groups.groupings import RANK, TYPE, Grouping, grouping_of
from studies.groups.tables import OTHERS, UNREAD, SiteChoice, describe_unread
from studies.scripts.tables.third_parties import host_hints
from studies.site_types.tables import THIN_SITES
from studies.tables.declaration import Row
from studies.tables.description import dated
from studies.tables.formatting import counted, percent, sentences, with_remarks
from studies.tables.selection import Selection

_SUMMARY = """
    coalesce(sum(sites), 0)::BIGINT AS sites,
    coalesce(sum(matching), 0)::BIGINT AS matching,
    count(*) FILTER ({is_group} AND sites > 0) AS groups,
    count(*) FILTER (sites > 0) > groups AS has_unknown,
    coalesce(list(share) FILTER ({is_group} AND NOT thin), []) AS shares,
    first({row} ORDER BY share DESC, sites DESC, "group") FILTER ({is_group} AND NOT thin) AS highest,
    first({row} ORDER BY share, sites DESC, "group") FILTER ({is_group} AND NOT thin) AS lowest,
    first({row} ORDER BY share_low DESC, "group") FILTER ({is_group} AND NOT thin) AS surely_high,
    first({row} ORDER BY share_high, "group") FILTER ({is_group} AND NOT thin) AS surely_low
"""


class Summary(NamedTuple):
    sites: int
    matching: int
    groups: int  # but that of the sites which belong to none
    has_unknown: bool  # whether there are such sites
    shares: list[float]  # of those that are not thin
    highest: Row  # the largest of those with the highest share
    lowest: Row
    surely_high: Row  # by the low end of its interval
    surely_low: Row

    @property
    def compared(self) -> int:
        return len(self.shares)

    @property
    def ends(self) -> list[Row]:
        return [self.highest, self.lowest] if self.compared > 1 else []

    def differ(self, higher: Row, lower: Row) -> bool:
        high, low = (Tally(row["matching"], row["sites"]) for row in (higher, lower))
        return higher["share"] > lower["share"] and is_a_difference(high, low, self.compared)


def summarise(groups: Selection[Grouped]) -> Summary:
    unknown = grouping_of(groups.build, groups.parameters.by).unknown
    is_group = f"\"group\" <> '{unknown}'" if unknown else '"group" IS NOT NULL'
    row = "struct_pack(" + ", ".join(f'"{column.name}"' for column in groups.columns) + ")"
    return Summary(**groups.summarise(_SUMMARY.format(is_group=is_group, row=row)))


def out_of(matching: int, sites: int) -> str:
    return f"{matching:,} of {counted(sites, 'site')} ({percent(100 * matching / sites)})"


def headline(groups: Selection[Grouped]) -> str:
    build, chosen, summary = groups.build, groups.parameters, summarise(groups)
    grouping = grouping_of(build, chosen.by)
    if not summary.sites:
        return "No site has a page in this dataset."
    if summary.matching:
        verb = "was" if summary.matching == 1 else "were"
        overall = dated(build, f"{out_of(summary.matching, summary.sites)} {verb} seen to {chosen.in_words()}")
    else:
        overall = f"No site was seen to {chosen.in_words()}, out of {summary.sites:,}."
    compared, *verdicts = _compare(groups, summary, grouping) if 0 < summary.matching < summary.sites else [""]
    hints = host_hints(build, chosen.host)  # or a slip of the pen would read as an all-clear
    remarks = [*hints, *verdicts, describe_unread(build), ESTIMATE * (grouping == TYPE)]
    return with_remarks(sentences(overall, compared), *remarks)


def _compare(groups: Selection[Grouped], summary: Summary, grouping: Grouping) -> list[str]:
    """A sentence, and then whether it could be chance."""
    by = f"By {grouping.quoted(grouping.label)}"
    if not summary.ends:
        have = "only one group has" if summary.compared else "no group has"
        return [f"{by}, {have} {THIN_SITES} sites or more, so there are too few to compare."]
    if summary.has_unknown:
        by += ", where it is known"
    if summary.compared < summary.groups:
        by += f", among groups of {THIN_SITES} sites or more"
    highest, lowest = summary.ends
    if highest["share"] == lowest["share"]:
        return [f"{by}, each has the same share: {percent(highest['share'])}."]

    def tally(row: Row) -> str:
        return f"{grouping.quoted(grouping.named(row['group']))}, with {out_of(row['matching'], row['sites'])}"

    def end(row: Row) -> str:
        tied = summary.shares.count(row["share"]) - 1
        return tally(row) + f" and tied with {counted(tied, 'other group')}" * bool(tied)

    said = [f"{by}, the share was highest for {end(highest)}, and lowest for {end(lowest)}.", _verdict(groups, summary)]
    # The ends are often small groups, and their "chance" must not read as if no groups differed.
    if not summary.differ(highest, lowest) and summary.differ(high := summary.surely_high, low := summary.surely_low):
        said.append(f"But that between {tally(high)}, and {tally(low)}, is too large for chance.")
    return said


def _verdict(groups: Selection[Grouped], summary: Summary) -> str:
    pairs = f"the {comb(summary.compared, 2):,} pairs of groups" * (summary.compared > 2)
    if summary.differ(summary.highest, summary.lowest):
        verdict = "is a difference: it is too large for chance" + (pairs and f", even allowing for {pairs}")
    else:
        verdict = "could be chance" + (pairs and f", allowing for {pairs}")
    manifest = groups.build.manifest
    if manifest.is_sample:
        return f"That gap {verdict}."
    is_all_listed = manifest.request.choice.is_listed and not is_of_the_best_ranked(groups.build)
    whole = "the whole list" if is_all_listed else "this dataset"
    return f"That is as counted, for {whole}. For other sites like these, the gap {verdict}."


def name_sites(sites: Selection[SiteChoice]) -> str:
    chosen = sites.parameters
    if not chosen.group:
        return "Sites"
    grouping = grouping_of(sites.build, chosen.by)
    group = grouping.in_words(grouping.stored(chosen.group))
    if grouping == RANK:
        return f"Sites by rank: {group}"
    return f"Sites whose {grouping.quoted(grouping.label)} is {grouping.quoted(group)}"


def is_of_read_sites(sites: Selection[SiteChoice]) -> bool:
    return bool(sites.parameters.group) and grouping_of(sites.build, sites.parameters.by).is_of_pages


def count_sites(sites: Selection[SiteChoice]) -> str:
    chosen, count = sites.parameters, sites.count()
    were = counted(count, "site was", "sites were")
    if chosen.which == UNREAD and is_of_read_sites(sites):
        return "A site that was not read has no language or type, so it is in no such group."
    if chosen.which == UNREAD:
        return f"{were} not read."
    if not chosen.is_asked:
        return f"{counted(count, 'site')}."
    return f"{were} {'read, and not ' * (chosen.which == OTHERS)}seen to {chosen.in_words()}."
