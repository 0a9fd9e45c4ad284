"""How well a model types the hosts that it never saw, as the tables of the manual."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ingest.formats.type_names import BY_MODEL, TYPE_SHARE, UNKNOWN
from studies.site_types.model import CLASSES, OTHER, Model
from studies.site_types.training.examples import OTHER_LANGUAGES, RARER_TYPES, SOURCES, WCXB, Example, batch_of_pages

_READ_AS: dict[str, Callable[[Example], Example]] = {
    "WARC": lambda example: example,
    "WAT": Example.as_in_wat,
    "WAT, no languages": Example.as_in_wat_without_language,
}


class Verdict(NamedTuple):
    label: str
    given: str


def verdicts(model: Model, examples: Sequence[Example]) -> dict[str, Verdict]:
    """By host. Its label follows from those of its pages as its type does."""
    labels, types = defaultdict(list), defaultdict(list)
    for example, given in zip(examples, model.types_of(batch_of_pages(examples)).to_pylist(), strict=True):
        labels[example.page.host].append(example.label)
        types[example.page.host].append(given)
    return {host: Verdict(_prevailing(labels[host]) or OTHER, _prevailing(types[host]) or UNKNOWN) for host in labels}


def report(model: Model, examples: Sequence[Example]) -> list[str]:
    def results_of(judge: Model, chosen: Sequence[Example], kind: str) -> Counter[Verdict]:
        return Counter(verdicts(judge, [*map(_READ_AS[kind], chosen)]).values())

    held_out = {source: [one for one in examples if one.is_held_out and one.source == source] for source in SOURCES}
    results = {(source, kind): results_of(model, held_out[source], kind) for source in SOURCES for kind in _READ_AS}
    rarer = [one for one in examples if one.source == RARER_TYPES]
    judges = {"As in English": replace(model, foreign_margins=model.margins), "Foreign": model}
    return [
        _summary(results),
        _by_type("Labels", results),
        _confusion(results[WCXB, "WAT"]),
        _confusion(results[OTHER_LANGUAGES, "WAT"]),
        _by_type("Margins", {(name, "WARC"): results_of(judge, rarer, "WARC") for name, judge in judges.items()}),
    ]


def _prevailing(types: Iterable[str | None]) -> str | None:
    votes = Counter(filter(None, types))
    return next((name for name, count in votes.items() if 100 * count >= TYPE_SHARE * votes.total()), None)


def _tally(counts: Counter[Verdict], types: Sequence[str]) -> tuple[int, int]:
    """The hosts that rightly got one of these types, and all that got one."""
    given = {verdict: hosts for verdict, hosts in counts.items() if verdict.given in types}
    return sum(hosts for verdict, hosts in given.items() if verdict.label == verdict.given), sum(given.values())


def _summary(results: dict[tuple[str, str], Counter[Verdict]]) -> str:
    rows = []
    for group, counts in results.items():
        (right, typed), hosts = _tally(counts, BY_MODEL), counts.total()
        rows.append([*group, hosts, f"{typed} ({typed / hosts:.0%})", f"{right} ({right / typed:.0%})"])
    return _table(["Labels", "Read as", "Hosts", "Typed", "Right, of those"], rows)


def _by_type(heading: str, results: dict[tuple[str, str], Counter[Verdict]]) -> str:
    rows = [
        [*group, *("{} of {}".format(*_tally(counts, [name])) for name in BY_MODEL)]
        for group, counts in results.items()
    ]
    return _table([heading, "Read as", *BY_MODEL], rows)


def _confusion(counts: Counter[Verdict]) -> str:
    types = [*BY_MODEL, UNKNOWN]
    return _table(["Label", *types], [[label, *(counts[Verdict(label, one)] for one in types)] for label in CLASSES])


def _table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])
