"""Some languages' shares over all crawls, as a chart and in words."""

from dataclasses import replace
from datetime import date

from ingest.formats.language.codes import UNKNOWN, language_name
from studies.builds.reader import OpenBuild
from studies.charts.declaration import Chart, Drawing
from studies.charts.timeline import MAX_LINES, Moment, Reading, timeline
from studies.history.tables import LANGUAGE_HISTORY, MOVES_WITH_THE_CRAWLER, Languages, codes_of, fine_percent
from studies.tables.declaration import Query, Row
from studies.tables.formatting import DRAWN, counted, listed, sentences, with_remarks
from studies.tables.reading import fetch_once
from studies.tables.selection import Selection

_LARGEST = 5  # drawn if no language is chosen
_NAMED = 3  # in a title, or in sentences
_DWARFED = 50  # times smaller than the largest line, one looks flat

_CRAWLS = Query("SELECT DISTINCT crawl, date FROM language_history ORDER BY crawl")
_LANGUAGES = Query(f"""
    SELECT language FROM language_history WHERE language <> '{UNKNOWN}'
    GROUP BY language ORDER BY max(crawl) DESC, arg_max(pages, crawl) DESC, language
""")

Lines = dict[str, dict[str, Row]]  # by language, and then by crawl from the oldest


def known_languages(build: OpenBuild) -> list[str]:
    """The largest of the newest crawl first."""
    return [row["language"] for row in fetch_once(build, _LANGUAGES)]


def _lines(history: Selection[Languages]) -> Lines:
    lines: Lines = {code: {} for code in codes_of(history.parameters) or known_languages(history.build)[:_LARGEST]}
    for row in history.in_columns(sort="").to_pylist():
        lines.get(row["language"], {})[row["crawl"]] = row
    return lines


def headline(history: Selection[Languages]) -> str:
    lines = _lines(history)
    found = [_describe(code, [*rows.values()]) for code, rows in lines.items() if rows]
    found = found[: _NAMED if history.parameters.language else 1]
    return with_remarks(sentences(*found[:2]), *found[2:], _absent(lines))


def _describe(code: str, rows: list[Row]) -> str:
    def share(row: Row) -> str:
        return f"{fine_percent(row['share'])} of the crawl of {date.fromisoformat(row['date']):%B %Y}"

    newest = f"{language_name(code)} had {counted(rows[-1]['pages'], 'page')}, or {share(rows[-1])}"
    return f"{newest}, against {share(rows[0])}." if len(rows) > 1 else f"{newest}."


def _absent(lines: Lines) -> str:
    names = [language_name(code) for code, rows in lines.items() if not rows]
    return f"Not in this data: {listed(names)}. The table has only languages that the detector knows." * bool(names)


def _draw(history: Selection[Languages]) -> Drawing:
    crawls, lines = fetch_once(history.build, _CRAWLS), _lines(history)
    present = [code for code in lines if lines[code]]
    readings = {
        language_name(code): [
            Reading(row["share"], None, (), "") if (row := lines[code].get(one["crawl"])) else None for one in crawls
        ]
        for code in present[:MAX_LINES]
    }
    peaks = {name: max(one.share for one in line if one) for name, line in readings.items()}
    flat = [name for name, peak in peaks.items() if _DWARFED * peak < max(peaks.values())]
    among = len(present) if history.parameters.language else len(known_languages(history.build))
    which = "the first" if history.parameters.language else "the largest"
    note = sentences(
        "Each point is a language's share of all the pages of one crawl.",
        f"{DRAWN} {len(readings)} of {among:,} languages, {which}." * (len(readings) < among),
        _absent(lines),
    )
    moments = [Moment(one["crawl"], one["date"], date.fromisoformat(one["date"]).toordinal()) for one in crawls]
    names = listed([*readings]) if 0 < len(readings) <= _NAMED else "Languages"
    drawing = timeline(f"{names} in each crawl", note, moments, readings, by_year=True, as_text=fine_percent)
    too_small = f"Too small to read on this scale: {listed(flat)}." * bool(flat)
    return replace(drawing, warning=sentences(MOVES_WITH_THE_CRAWLER, too_small))


HISTORY_CHART = Chart(
    "language-timeline", "Languages' shares of every crawl since 2018.", LANGUAGE_HISTORY, _draw, Languages
)
