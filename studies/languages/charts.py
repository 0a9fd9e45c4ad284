from collections import Counter
from dataclasses import dataclass

from ingest.reading.language_codes import language_name
from studies.charts.colours import language_colour
from studies.charts.declaration import AnyChart, Chart, Drawing
from studies.charts.shapes import Bar, Cell, bars, explain_doubts, heat_map, with_doubts
from studies.languages.chord import Flow, lay_out, mound_path, ribbon_path
from studies.languages.filters import COUNT_OF, COUNTED_AS, OnePairFilters, PairFilters
from studies.languages.tables import LANGUAGE_PAIRS, LANGUAGES
from studies.tables.declaration import Row
from studies.tables.fields import choice_field
from studies.tables.formatting import counted, first_of, sentences, whole_percent
from studies.tables.selection import Selection

MAX_RIBBONS = 600
MAX_LANGUAGES = 60
MAX_BARS = 15

_SHARE_OF = {
    "pair_share": "the linking language's host pairs",
    "domain_share": "the linking language's domains (a lower bound)",
}


@dataclass(frozen=True)
class ChordOptions(OnePairFilters):
    size: str = choice_field(
        "Ribbon width", "What a ribbon's width shows.", [("count", "By count"), ("share", "By share")]
    )
    direction: str = choice_field(
        "View",
        "Whose colour a ribbon takes: the linking language's or the linked one's.",
        [("outgoing", "Outgoing"), ("incoming", "Incoming")],
    )


def _tip(pairs: Selection[PairFilters], row: Row) -> str:
    measure = pairs.parameters.measure
    count, share = counted(row[COUNT_OF[measure]], COUNTED_AS[measure]), pairs.readable(row, measure)
    return f"{language_name(row['source'])} to {language_name(row['target'])}: {count}, {share}"


def _largest(pairs: Selection, weight: str, most: int) -> tuple[list[Row], list[str], str]:
    """As many pairs as a picture can hold, their languages by size, and a note if any were left out."""
    rows = pairs.rows(sort=f"-{weight}")
    totals: Counter[str] = Counter()
    for row in rows:
        for end in ("source", "target"):
            totals[row[end]] += row[weight]
    languages = [code for code, _ in totals.most_common(MAX_LANGUAGES)]
    kept = [row for row in rows if {row["source"], row["target"]} <= set(languages)][:most]
    among = f" between the {len(languages)} most connected languages" if len(languages) < len(totals) else ""
    return kept, languages, f"Drawn: {len(kept):,} of {len(rows):,} pairs, the largest{among}." if kept != rows else ""


def _note(pairs: Selection[PairFilters], *reading: str) -> str:
    return sentences(*reading, pairs.presentation.note, pairs.parameters.in_words())


def _chord(pairs: Selection[ChordOptions]) -> Drawing:
    measure, by_share = pairs.parameters.measure, pairs.parameters.size == "share"
    weight = measure if by_share else COUNT_OF[measure]
    coloured, owner = ("source", "linking") if pairs.parameters.direction == "outgoing" else ("target", "linked")
    rows, _, left_out = _largest(pairs, weight, MAX_RIBBONS)
    chord = lay_out([Flow(row["source"], row["target"], row[weight]) for row in rows])
    doubts = pairs.presentation.doubts
    ribbons = [
        {
            "source": row["source"],
            "target": row["target"],
            "path": (mound_path if row["source"] == row["target"] else ribbon_path)(*ends),
            "colour": language_colour(row[coloured]),
            "doubts": doubts(row),
            "tip": with_doubts(_tip(pairs, row), doubts(row)),
            "subject": ("pair", row["source"], row["target"]),
        }
        for row, ends in zip(rows, chord.ends, strict=True)
    ]
    arcs = [
        {
            "code": code,
            "name": _short_name(code),
            **span._asdict(),
            "middle": span.middle,
            "colour": language_colour(code),
            "tip": _arc_tip(rows, code),
            "subject": ("language", code),
        }
        for code, span in chord.arcs.items()
    ]
    width = f"its share of {_SHARE_OF[measure]}" if by_share else f"its number of {COUNTED_AS[measure]}s"
    reading = f"A ribbon points at the linked language and has the {owner} language's colour. Its width is {width}."
    note = _note(pairs, reading, left_out, explain_doubts("A pale, dashed ribbon", map(doubts, rows)))
    return Drawing(
        "Which languages link to which", note, "chord", {"arcs": arcs, "ribbons": ribbons}, {"spacing": chord.spacing}
    )


def _short_name(code: str) -> str:
    language, _, region = code.partition("-")
    return f"{language_name(language)} ({region})" if region else language_name(code)


def _arc_tip(rows: list[Row], code: str) -> str:
    outgoing, incoming = (sum(row["pairs"] for row in rows if row[end] == code) for end in ("source", "target"))
    return f"{language_name(code)}: {counted(outgoing, 'host pair')} out and {incoming:,} in, among those drawn"


def _matrix(pairs: Selection[OnePairFilters]) -> Drawing:
    measure = pairs.parameters.measure
    rows, languages, left_out = _largest(pairs, COUNT_OF[measure], MAX_LANGUAGES**2)
    as_text = pairs.presentation.formats.get(measure, whole_percent)
    cells = [
        Cell(
            language_name(row["source"]),
            language_name(row["target"]),
            row[measure],
            as_text(row[measure]).removesuffix("%"),
            _tip(pairs, row),
            ("pair", row["source"], row["target"]),
            pairs.presentation.doubts(row),
        )
        for row in rows
    ]
    note = _note(pairs, f"Rows link to columns. A cell is the share of {_SHARE_OF[measure]}, in percent.", left_out)
    return heat_map("The matrix of language links", note, cells, [language_name(code) for code in languages])


def _partners(pairs: Selection[OnePairFilters]) -> Drawing:
    measure, source, target = pairs.parameters.measure, pairs.parameters.source, pairs.parameters.target
    rows = pairs.rows(MAX_BARS, sort=f"-{measure}")
    # A label leaves out an end only where the title names exactly that language for every bar.
    ends = [end for end, code in (("source", source), ("target", target)) if {row[end] for row in rows} != {code}]
    entries = [
        Bar(
            " → ".join(language_name(row[end]) for end in ends or ("source", "target")),
            row[measure],
            pairs.readable(row, measure),
            ("pair", row["source"], row["target"]),
            colour=language_colour(row["target" if source else "source"]),
            doubts=pairs.presentation.doubts(row),
        )
        for row in rows
    ]
    note = _note(pairs, f"The share of {_SHARE_OF[measure]}.", first_of(len(rows), pairs.count()))
    return bars(_partners_title(source, target), note, entries)


def _partners_title(source: str, target: str) -> str:
    if source and target:
        return f"Links from {language_name(source)} to {language_name(target)}"
    if source:
        return f"Whom {language_name(source)} links to"
    return f"Who links to {language_name(target)}" if target else "The language pairs with the highest shares"


def _balance(languages: Selection[PairFilters]) -> Drawing:
    rows = [row for row in languages.rows(sort="-incoming") if row["incoming"] + row["outgoing"]]
    busiest = sorted(rows, key=lambda row: -(row["incoming"] + row["outgoing"]))[:MAX_BARS]
    entries = [
        Bar(
            language_name(row["language"]),
            row[side],
            f"{row[side]:,}",
            ("language", row["language"]),
            side.capitalize(),
        )
        for row in rows
        if row in busiest
        for side in ("incoming", "outgoing")
    ]
    reading = "Host pairs from and to other languages. A lingua franca is linked to far more than it links out."
    left_out = f"Drawn: {len(busiest)} of {len(rows):,} languages, the most connected." if len(rows) > MAX_BARS else ""
    return bars("Incoming against outgoing links", _note(languages, reading, left_out), entries)


CHORD = Chart("chord", "The chord diagram of links between languages.", LANGUAGE_PAIRS, _chord, ChordOptions)
MATRIX = Chart("language-matrix", "Language pairs as a heat map.", LANGUAGE_PAIRS, _matrix, OnePairFilters)
PARTNERS = Chart(
    "language-partners",
    "The pairs with the highest shares, or those of one source or target.",
    LANGUAGE_PAIRS,
    _partners,
    OnePairFilters,
)
BALANCE = Chart(
    "language-balance", "Incoming against outgoing links for each language.", LANGUAGES, _balance, PairFilters
)

CHARTS: list[AnyChart] = [CHORD, MATRIX, PARTNERS, BALANCE]
