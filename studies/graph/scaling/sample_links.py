"""The links of one sample of a run. No run stores them, so they are drawn again from its build."""

from dataclasses import dataclass

from studies.builds.reader import OpenBuild
from studies.graph.needs import HAS_RANDOM_FILES
from studies.graph.scaling.basis import MeasuredRun, OneStudy, measured_run
from studies.graph.scaling.nested_samples import SAMPLED_PRODUCTS, WHOLE_SHARDS, drawn_shards
from studies.graph.scaling.tables import describe_setup
from studies.tables.declaration import Column, Query, Table, Unit
from studies.tables.fields import integer_field, optional_integer_field
from studies.tables.formatting import counted
from studies.tables.presentation import Presentation
from studies.tables.reading import fetch_once

# The first rows are those of the sites up to this many crawled hosts, in alphabetical order.
_FIRST_HOSTS = 2000
_FIRST_ROWS = 1000
_ORDER = "source, target"
_SITE_COLUMNS = {"domain": "domain", "host": "host"}  # so that no stored text reaches SQL


@dataclass(frozen=True)
class OneSample(OneStudy):
    files: int | None = optional_integer_field("Files", "The sample's size. By default, the study's largest.")
    repeat: int = integer_field("Repeat", "Which random draw of the files it is, counted from 1.", 1, least=1)

    def size_in(self, measured: MeasuredRun) -> int:
        return self.files or measured.run.sizes[-1]


def _run_with_sample(build: OpenBuild, chosen: OneSample) -> MeasuredRun:
    measured = measured_run(build, chosen)
    measured.build.require_products(SAMPLED_PRODUCTS)
    run, study = measured.run, f"Study {measured.found.number}"
    if chosen.size_in(measured) not in run.sizes:
        raise chosen.refusal("files", f"{study} has only samples of {measured.sizes_in_words}.")
    if chosen.repeat > run.repeats:
        repeats = "repeat 1" if run.repeats == 1 else f"repeats 1 {'and' if run.repeats == 2 else 'to'} {run.repeats}"
        raise chosen.refusal("repeat", f"{study} has only {repeats}.")
    return measured


def _drawn(measured: MeasuredRun, chosen: OneSample) -> dict[str, object]:
    whole = [row["shard"] for row in fetch_once(measured.build, Query(WHOLE_SHARDS))]
    return {"drawn": sorted(drawn_shards(whole, measured.run, chosen.repeat)[: chosen.size_in(measured)])}


def _in_sample(product: str) -> str:
    """A row comes once for each of its shards that was drawn. `list_has_any` takes up to 40 times as long."""
    return (
        f"(FROM (SELECT *, unnest(shards) AS shard FROM {product}) WHERE shard IN (SELECT unnest($drawn::INTEGER[])))"
    )


def _links(measured: MeasuredRun, chosen: OneSample) -> Query:
    site = _SITE_COLUMNS[measured.run.level]
    sql = f"""
        SELECT DISTINCT linking.{site} AS source, linked.{site} AS target
        FROM {_in_sample("shard_links")}
        JOIN hosts AS linking ON linking.host_id = source_id
        JOIN hosts AS linked ON linked.host_id = target_id
        WHERE linking.{site}_id <> linked.{site}_id
    """
    return Query(sql, _drawn(measured, chosen))


def _first_links(measured: MeasuredRun, chosen: OneSample, sort: str) -> Query | None:
    links, end = _links(measured, chosen), "target" if sort.endswith("target") else "source"
    direction, before = ("DESC", ">=") if sort.startswith("-") else ("ASC", "<=")
    last = f"""
        SELECT {_SITE_COLUMNS[measured.run.level]} AS site FROM {_in_sample("shard_hosts")} JOIN hosts USING (host_id)
        ORDER BY site {direction} LIMIT 1 OFFSET {_FIRST_HOSTS}
    """
    if not (found := fetch_once(measured.build, Query(last, links.arguments))):
        return None
    sql = f"FROM ({links.sql}) WHERE {end} {before} $last ORDER BY {end} {direction}, {_ORDER} LIMIT {_FIRST_ROWS}"
    return Query(sql, {**links.arguments, "last": found[0]["site"]})


def _measured_links(measured: MeasuredRun, chosen: OneSample) -> int | None:
    sample = measured.sample(chosen.size_in(measured), chosen.repeat)
    return sample.figures["edges"] if sample else None


def _describe_sample(measured: MeasuredRun, chosen: OneSample) -> list[str]:
    files = chosen.size_in(measured)
    sample = f"This is its sample of {counted(files, 'file')} in repeat {chosen.repeat}"
    if found := measured.sample(files, chosen.repeat):
        sample += f", which has {counted(found.figures['vertices'], 'site')}, counting any that have no link"
    return [describe_setup(measured), f"{sample}."]


def _present(measured: MeasuredRun, chosen: OneSample) -> Presentation:
    shown = f"The study has samples of {measured.sizes_in_words}, and this is one of {chosen.size_in(measured)}."
    return Presentation(note=shown if len(measured.run.sizes) > 1 else "")


SAMPLE_LINKS = Table(
    "sample-links",
    "Links of a sample",
    "Every link of one sample of a scaling study, for measures of your own. A site with no link in or out is in no "
    "row, though the study counts it among the sample's sites.",
    [
        Column("source", Unit.TEXT, "The linking domain, or host in a study of hosts.", subject="domain", label="from"),
        Column("target", Unit.TEXT, "The linked domain, or host in a study of hosts.", subject="domain", label="to"),
    ],
    _ORDER,
    _links,
    OneSample,
    HAS_RANDOM_FILES,
    costly=True,
    in_package=False,  # it would repeat `links`, at the same size
    shortcut=_first_links,
    known_count=_measured_links,
    rests_on=_run_with_sample,
    caveats=_describe_sample,
    present=_present,
)
