"""The figures that the stored versions gave although nothing had been read for them. They are empty now."""

import csv
import io

_RANKS = ["pagerank_rank", "pagerank", "in_degree_rank", "out_degree_rank"]
_BACK = ["back_pairs", "back_share", "returned"]
_LINKS_OUT = ["outgoing", "coverage", "mixed_share", "unknown_share"]


def _unmeasured(dataset, table, row):
    match dataset, table, row:
        case "sites", "domains", {"pages": pages}:
            return _RANKS + ["out_degree"] * (pages == "0")
        case "sites", "languages", {"language": language}:
            return ["incoming"] if language == "de" else _LINKS_OUT
        case "sites" | "paper", "returned-pairs", _:
            return _BACK
        case "paper", "languages", {"language": "en" | "ja"}:
            return ["outgoing"]
        case "web", "shards", _:
            return ["pages"]
    return []


def mended(file):
    """The bytes that a stored export, DATASET.VERSION.TABLE, has today."""
    (dataset, _, table), stored = file.name.split("."), file.read_bytes()
    reader = csv.DictReader(io.StringIO(stored.decode("utf-8-sig"), newline=""))
    rows = list(reader)
    if (today := [row | dict.fromkeys(_unmeasured(dataset, table, row), "") for row in rows]) == rows:
        return stored
    if (dataset, table) == ("sites", "domains"):
        today.sort(key=lambda row: (-int(row["in_degree"]), row["domain"]))
    heading, lines = stored.splitlines(keepends=True)[0], io.StringIO()
    csv.DictWriter(lines, reader.fieldnames, lineterminator="\r\n" if b"\r" in heading else "\n").writerows(today)
    return heading + lines.getvalue().encode()
