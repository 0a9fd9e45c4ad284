from dataclasses import replace

from ingest.formats.type_names import ESTIMATE
from studies.charts.colours import OTHER
from studies.charts.declaration import Chart, Drawing
from studies.charts.shapes import Bar, bars
from studies.groups.conditions import Grouped
from studies.groups.findings import summarise
from studies.groups.groupings import TYPE, grouping_of
from studies.groups.tables import GROUPS, count_unread, sites_of
from studies.scripts.needs import HAS_RESOURCES
from studies.site_types.tables import THIN_SITES
from studies.tables.declaration import Row
from studies.tables.formatting import DRAWN, counted, percent, sentences
from studies.tables.intervals import interval_of
from studies.tables.selection import Selection

MAX_BARS = 30

_ONLY_SCRIPTS = "Only scripts count: stylesheets, fonts and frames are not in this data."


def _draw(groups: Selection[Grouped]) -> Drawing:
    build, chosen = groups.build, groups.parameters
    grouping = grouping_of(build, chosen.by)
    rows, left_out = _rows_to_draw(groups)

    def bar(row: Row) -> Bar:
        colour = OTHER if row["group"] == grouping.unknown else None
        size = counted(row["sites"], "site")
        plain = Bar(grouping.named(row["group"]), row["sites"], size, sites_of(row), colour=colour)
        if not chosen.is_asked:
            return plain
        return plain._replace(
            value=row["share"],
            text=f"{percent(row['share'])}: {row['matching']:,} of {size}",
            doubts=groups.presentation.doubts(row),
            interval=interval_of(row, "share"),
        )

    title, lead = "Sites", "The number of sites in each group."
    if chosen.is_asked:
        tracking = "; tracking is analytics, tag managers or advertising" * chosen.is_of_tracking
        title, lead = f"Sites that {chosen.in_words()}", f"The share of each group's sites where it was seen{tracking}."
    drawn = "share" if chosen.is_asked else "sites"
    entries = [bar(row) for row in sorted(rows, key=lambda row: (grouping.place(row["group"]), -row[drawn]))]
    drawing = bars(f"{title}, by {grouping.label}", sentences(lead, left_out), entries)
    only_scripts = bool(chosen.owner or chosen.host) and not build.has(HAS_RESOURCES)
    warning = sentences(ESTIMATE * (grouping == TYPE), _ONLY_SCRIPTS * only_scripts, drawing.warning)
    return replace(drawing, warning=warning)


def _rows_to_draw(groups: Selection[Grouped]) -> tuple[list[Row], str]:
    """The largest groups, since the highest shares are mostly of tiny ones. The headline's two are never left out."""
    rows = [row for row in groups.rows(MAX_BARS + 1, sort="-sites") if row["sites"]]
    drawn = []
    if len(rows) > MAX_BARS:
        ends = summarise(groups).ends if groups.parameters.is_asked else []
        rows = rows[:MAX_BARS] + [row for row in ends if row not in rows[:MAX_BARS]]
        added = f", and the highest and the lowest of those with {THIN_SITES} sites or more" * (len(rows) > MAX_BARS)
        drawn.append(f"{DRAWN} the {MAX_BARS} largest of {counted(groups.count(), 'group')}{added}.")
    if unread := count_unread(groups.build):
        drawn.append(
            f"{DRAWN} the sites that were read, without the {unread:,} that {'were' if unread > 1 else 'was'} not."
        )
    return rows, sentences(*drawn)


GROUP_SHARES = Chart(
    "group-shares", "The share of the sites in each group that load something.", GROUPS, _draw, Grouped
)
