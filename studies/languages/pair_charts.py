"""The chord diagram, the matrix and the bars of any pairs, whatever joins them, and what those say."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from studies.builds.errors import NotInDataError
from studies.charts.colours import OTHER, ring_colours
from studies.charts.counted import MAX_BARS
from studies.charts.declaration import Drawing
from studies.charts.shapes import Bar, Cell, bars, explain_doubts, heat_map, with_doubts
from studies.languages.chord import REST, Flow, lay_out, mound_path, ribbon_path
from studies.languages.filters import COUNT_OF, OnePairFilters, PairFilters
from studies.languages.measured import why_unmeasured
from studies.tables.declaration import Row
from studies.tables.fields import choice_field, integer_field
from studies.tables.formatting import DRAWN, counted, first_of, listed, sentences, whole_percent
from studies.tables.intervals import interval_clause, interval_of
from studies.tables.selection import Selection

MAX_RIBBONS = 600
MAX_NAMES = 60

_MOST_NAMES = 3  # in a title


@dataclass(frozen=True)
class ChordOptions(OnePairFilters):
    size: str = choice_field(
        "Ribbon width", "What a ribbon's width shows.", [("count", "By count"), ("share", "By share")]
    )
    direction: str = choice_field(
        "View",
        "Whose colour a ribbon takes: the linking end's or the linked one's.",
        [("outgoing", "Outgoing"), ("incoming", "Incoming")],
    )
    ribbons: int = integer_field("Ribbons", "How many of the strongest pairs get a ribbon each.", 40, 1, MAX_RIBBONS)


class _Ribbon(NamedTuple):
    flow: Flow
    pairs: int
    details: Row


def draw_chord(pairs: Selection[ChordOptions]) -> Drawing:
    options, tie = pairs.parameters, pairs.parameters.tie
    weight = options.measure if options.size == "share" else COUNT_OF[options.measure]
    coloured, owner = ("source", tie.roles[0]) if options.direction == "outgoing" else ("target", tie.roles[1])
    once = tie.is_mutual and options.size == "count"
    rows, rest, _, left_out = _largest(pairs, weight, options.ribbons, once=once)
    ribbons = [_own_ribbon(pairs, row, weight) for row in rows]
    if rest and weight == "pairs":  # shares, and domains that link to several targets, cannot be added up
        ribbons += _grouped_ribbons(options, rest, coloured, {row[end] for row in rows for end in ("source", "target")})
        left_out += f" The rest are added up by their {owner} {options.noun}, in the grey ribbons."

    chord = lay_out([ribbon.flow for ribbon in ribbons])
    colours = ring_colours([code for code in chord.arcs if code != REST]) | {REST: OTHER}
    marks = [
        {
            "source": flow.source,
            "target": flow.target,
            "path": (mound_path if flow.source == flow.target else ribbon_path)(*ends),
            "colour": OTHER if REST in flow else colours[getattr(flow, coloured)],
            "grouped": REST in flow,
            **details,
        }
        for (flow, _, details), ends in zip(ribbons, chord.ends, strict=True)
    ]
    arcs = [
        {"code": code, **span._asdict(), "middle": span.middle, "colour": colours[code], **_arc(options, ribbons, code)}
        for code, span in chord.arcs.items()
    ]
    width = share_of(options) if options.size == "share" else f"the number of {tie.counted_as[options.measure]}s"
    note = caption(
        pairs,
        tie.ribbon.format(width=width),
        f"A pair has one ribbon, from the smaller {options.noun} unless that direction is left out." * once,
        f"It has the {owner} {options.noun}'s colour.",
        left_out,
    )
    warning = explain_doubts("A pale, dashed ribbon", map(pairs.presentation.doubts, rows))
    data = {"arcs": arcs, "ribbons": marks}
    return Drawing(
        titled(tie.chord_title.format(nouns=options.nouns), options),
        note,
        "chord",
        data,
        {"spacing": chord.spacing},
        warning=warning,
        is_square=True,
    )


def draw_matrix(pairs: Selection[OnePairFilters]) -> Drawing:
    filters, measure = pairs.parameters, pairs.parameters.measure
    rows, _, codes, left_out = _largest(pairs, COUNT_OF[measure], MAX_NAMES**2)
    as_text = pairs.presentation.formats.get(measure, whole_percent)
    cells = [
        Cell(
            filters.name_of(row["source"]),
            filters.name_of(row["target"]),
            row[measure],
            as_text(row[measure]).removesuffix("%"),
            _tip(pairs, row),
            filters.subject_of(row["source"], row["target"]),
            pairs.presentation.doubts(row),
        )
        for row in rows
    ]
    note = caption(pairs, filters.tie.cell.format(share=share_of(filters)), left_out)
    title = titled(filters.tie.matrix_title.format(noun=filters.noun), filters)
    groups = {name: [filters.name_of(code) for code in members] for name, members in filters.grouped(codes).items()}
    order = [name for members in groups.values() for name in members]
    return heat_map(title, note, cells, order, groups if len(groups) > 1 else {})


def draw_partners(pairs: Selection[OnePairFilters], title: Callable[[str, str], str]) -> Drawing:
    """`title` takes the names of the source and the target that were asked for."""
    filters = pairs.parameters
    measure, source, target = filters.measure, filters.source, filters.target
    if reason := why_unmeasured(pairs):
        raise NotInDataError(reason)
    rows = pairs.rows(MAX_BARS, sort=f"-{measure}")
    if not (source or target) and len(sources := pairs.summarise("list(DISTINCT source) AS all")["all"] or []) == 1:
        (source,) = sources
    # A label leaves out an end only where the title names exactly that language for every bar.
    ends = [end for end, code in (("source", source), ("target", target)) if {row[end] for row in rows} != {code}]
    entries = [
        Bar(
            " → ".join(filters.name_of(row[end]) for end in ends or ("source", "target")),
            row[measure],
            pairs.readable(row, measure),
            filters.subject_of(row["source"], row["target"]),
            doubts=pairs.presentation.doubts(row),
            interval=interval_of(row, measure),
        )
        for row in rows
    ]
    note = caption(pairs, f"Each bar is {share_of(filters)}.", first_of(len(rows), pairs.count()))
    names = (code and filters.name_of(code) for code in (source, target))
    return bars(titled(title(*names), filters), note, entries)


def titled(title: str, filters: PairFilters) -> str:
    """A chart without English looks whole, so its title says what is left out."""
    names = [filters.name_of(code) for code in filters.exclude]
    if len(names) > _MOST_NAMES:
        names[_MOST_NAMES - 1 :] = [f"{len(names) - _MOST_NAMES + 1} more"]
    focus = f"only {filters.tie.involving} {filters.name_of(filters.focus)}" if filters.focus else ""
    return ", ".join(filter(None, [title + filters.where, focus, f"without {listed(names)}" if names else ""]))


def share_of(filters: PairFilters) -> str:
    whole = f"links to {filters.linked_sites}" if filters.measure == "pair_share" else "domains (a lower bound)"
    return f"a share of the {filters.tie.roles[0]} {filters.noun}'s {whole}"


def caption(pairs: Selection[PairFilters], *reading: str) -> str:
    return sentences(*reading, pairs.parameters.unit, pairs.presentation.note, pairs.parameters.in_words())


def _largest(
    pairs: Selection[PairFilters], weight: str, most: int, *, once: bool = False
) -> tuple[list[Row], pa.Table, list[str], str]:
    """As many pairs as a picture can hold, the rest, the codes that it has room for, and a note if there is a rest."""
    rows = pairs.in_columns(sort=f"-{weight}")
    rows = _one_direction(rows) if once else rows
    names = pa.concat_arrays([rows[end].combine_chunks() for end in ("source", "target")])
    # Row by row, so that a tie goes to the code with the larger pair.
    ends = names.take(np.arange(len(names)).reshape(2, -1).T.ravel()).dictionary_encode()
    totals = np.bincount(ends.indices, np.repeat(rows[weight].to_numpy(), 2))
    most_connected = np.argsort(-totals, kind="stable")[:MAX_NAMES]
    fits = np.isin(ends.indices, most_connected).reshape(-1, 2).all(axis=1)
    is_kept = fits & (fits.cumsum() <= most)
    kept, rest = rows.filter(is_kept).to_pylist(), rows.filter(~is_kept)
    codes = ends.dictionary.take(most_connected).to_pylist()
    are_the_largest = not rest or not kept or rest[weight][0].as_py() <= kept[-1][weight]
    among = "" if kept and are_the_largest else f" between the {len(codes)} most connected {pairs.parameters.nouns}"
    return kept, rest, codes, f"{DRAWN} {len(kept):,} of {len(rows):,} pairs, the largest{among}." if rest else ""


def _one_direction(rows: pa.Table) -> pa.Table:
    """Of two rows with the same ends, the first."""
    ends = np.sort([rows[end].to_numpy() for end in ("source", "target")], axis=0)
    return rows.take(np.sort(np.unique(ends[0] + " " + ends[1], return_index=True)[1]))


def _tip(pairs: Selection[PairFilters], row: Row) -> str:
    filters, measure = pairs.parameters, pairs.parameters.measure
    count, share = counted(row[COUNT_OF[measure]], filters.tie.counted_as[measure]), pairs.readable(row, measure)
    pair = f"{filters.name_of(row['source'])} {filters.tie.between} {filters.name_of(row['target'])}"
    return f"{pair}: {count}, {share}{interval_clause(row, measure)}"


def _own_ribbon(pairs: Selection[PairFilters], row: Row, weight: str) -> _Ribbon:
    ends, doubts = (row["source"], row["target"]), pairs.presentation.doubts(row)
    details = {
        "doubts": doubts,
        "tip": with_doubts(_tip(pairs, row), doubts),
        "subject": pairs.parameters.subject_of(*ends),
    }
    return _Ribbon(Flow(*ends, row[weight]), row.get("pairs", 0), details)


def _grouped_ribbons(filters: PairFilters, rest: pa.Table, end: str, drawn: set[str]) -> list[_Ribbon]:
    """One for each drawn code at that end, and one for all the codes that are not drawn."""
    groups: dict[str, list[Row]] = {}
    by_code = rest.group_by(end, use_threads=False).aggregate([("pairs", "sum"), ("pairs", "count")])
    for row in by_code.sort_by([("pairs_sum", "descending"), (end, "ascending")]).to_pylist():
        groups.setdefault(row[end] if row[end] in drawn else REST, []).append(row)
    ribbons = []
    for code, rows in groups.items():
        total, count = (sum(row[column] for row in rows) for column in ("pairs_sum", "pairs_count"))
        way = "from" if end == "source" else "to"
        name = f"{filters.nouns} that are not drawn" if code == REST else filters.name_of(code)
        tip = f"{counted(count, 'more pair')} {way} {name}: {counted(total, 'link')}"
        flow = Flow(code, REST, total) if end == "source" else Flow(REST, code, total)
        subject = None if code == REST else filters.subject_of(code)
        ribbons.append(_Ribbon(flow, total, {"doubts": [], "tip": tip, "subject": subject}))
    return ribbons


def _arc(filters: PairFilters, ribbons: list[_Ribbon], code: str) -> Row:
    if code == REST:
        total = sum(ribbon.pairs for ribbon in ribbons if REST in ribbon.flow)
        return {"name": "The rest", "brief": "rest", "tip": f"The rest: {counted(total, 'link')}"}
    outgoing, incoming = (sum(one.pairs for one in ribbons if one.flow[end] == code) for end in (0, 1))
    # A side with no ribbon may never have been read.
    sides = f"{counted(outgoing, 'link')} out" if outgoing else f"{counted(incoming, 'link')} in"
    sides += f" and {incoming:,} in" if outgoing and incoming else ""
    if filters.tie.is_mutual:  # a domain may be in several pairs, so theirs cannot be added up
        sides = counted(len({frozenset(one.flow[:2]) for one in ribbons if code in one.flow[:2]}), "pair")
    tip = f"{filters.name_of(code)}: {sides}, among those drawn"
    brief = code.rpartition("-")[2]  # where a phone has no room for names
    return {"name": filters.short_name_of(code), "brief": brief, "tip": tip, "subject": filters.subject_of(code)}
