"""What a pack's manifest, recipe and runs must hold beyond their types. Each check says what is wrong, if anything."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec

from ingest.errors import InputError
from ingest.formats.dataset_names import NAME_PATTERN
from ingest.formats.dates import typed_period
from ingest.formats.site_lists import MAX_CELL, MAX_COLUMNS, MAX_HEADING, OUR_COLUMNS
from ingest.recipes.inputs import SITE_STATES
from ingest.recipes.relations import RELATIONS
from studies.builds.manifest import RUNS_FOLDER, Manifest
from studies.builds.recipe import Recipe
from studies.builds.runs import Run
from studies.packs import shapes
from studies.packs.format import INPUTS_FOLDER, Contents

_MAX_VERSION = 10**6  # its dataset's next ones follow it
_MAX_SIZES, _MAX_REPEATS, _MAX_DRAWN, _MAX_WORDS = 100, 1000, 10_000, 5000

_Count = Annotated[int, msgspec.Meta(ge=0, le=2**53)]
_Figure = float | bool | None


class _DrawnSite(msgspec.Struct, forbid_unknown_fields=True):
    """It goes into a chart whole, where another field could pass for a link."""

    site: Annotated[str, msgspec.Meta(max_length=300)]
    community: Annotated[int, msgspec.Meta(ge=1, le=2**30)]
    pagerank: Annotated[float, msgspec.Meta(ge=0, lt=2)]  # a lone site's may round to over 1
    x: float
    y: float
    z: float
    rank: _Count = 0
    community_name: str = ""
    community_language: str = ""
    language: str = ""
    linking_members: _Count = 0
    colour: str = ""  # which the first edition stored, and nothing reads


class _Network(msgspec.Struct):
    sites: Annotated[list[_DrawnSite], msgspec.Meta(max_length=_MAX_DRAWN)]
    links: Annotated[list[tuple[_Count, _Count]], msgspec.Meta(max_length=10 * _MAX_DRAWN)]

    def __post_init__(self) -> None:
        if any(max(link) >= len(self.sites) for link in self.links):
            raise ValueError("a link leads to no site")


class RunShape(msgspec.Struct):
    """What a `Run` holds, more strictly."""

    sizes: Annotated[list[Annotated[int, msgspec.Meta(ge=1, le=10**7)]], msgspec.Meta(min_length=1)]
    repeats: Annotated[int, msgspec.Meta(ge=1, le=_MAX_REPEATS)]
    level: Literal["domain", "host"]
    network: _Network | None = None


class _TopSite(msgspec.Struct, forbid_unknown_fields=True):
    site: str
    value: float
    rank: _Count
    in_degree: _Count | None = None


class SampleShape(msgspec.Struct):
    """What a `Measurement` holds, more strictly."""

    files: _Count
    repeat: _Count
    figures: dict[str, _Figure]
    distributions: dict[str, list[tuple[_Count, _Count]]]
    top_sites: dict[str, list[_TopSite]]
    degree_fits: dict[str, dict[str, object] | None]
    leaders: list[tuple[_Count, _Count, _Count]] = []


def faults_of_contents(contents: Contents) -> Iterator[str]:
    if not re.fullmatch(r"[\w .+-]{1,60}", contents.software):
        yield "it names no software"
    if not _is_wording(contents.notice):
        yield "its notice is too long, or is not text"
    if len({run.number for run in contents.runs}) < len(contents.runs):
        yield "it lists a study twice"


def faults_of_manifest(manifest: Manifest) -> Iterator[str]:
    """Lists of datasets and comparisons read these too, so a fault would not stay on the pack's own pages."""
    origin = manifest.provenance
    if not re.fullmatch(NAME_PATTERN, manifest.dataset):
        yield "its dataset has no valid name"
    if not 1 <= (manifest.version or 0) <= _MAX_VERSION:
        yield "it has no valid version"
    dates = (origin.date, origin.captured_from, origin.captured_until)
    if not all(_is_period(one) for one in (manifest.made_on, *dates) if one is not None):
        yield "one of its dates is none"
    words = [*msgspec.structs.astuple(origin), *origin.lists.values(), *manifest.skipped]
    words += [value for step in (*manifest.lineage, manifest.request) for value in step.values.values()]
    if not all(_is_wording(one) for one in words if isinstance(one, str)):
        yield "what it says of its source is too long, or is not text"
    for step in (*manifest.lineage, manifest.request):
        chosen = (step.choice.language, step.choice.suffix, step.choice.type)
        if not all(isinstance(one, str | int) for one in step.values.values()) or {*map(type, chosen)} != {str}:
            yield "its request has the wrong shape"
    if bool(origin.ranks) != bool(manifest.ranking):
        yield "what it says of its ranks is incomplete"
    names = {one.casefold() for one in manifest.headings if _is_a_line(one, MAX_HEADING)} - OUR_COLUMNS
    if not len(names) == len(manifest.headings) <= MAX_COLUMNS:
        yield "the headings of its list cannot name columns"


def faults_of_figures(manifest: Manifest) -> Iterator[str]:
    if misfit := shapes.misfit(shapes.FACTS, 0, shapes.shape_of_facts(manifest.facts)):
        yield f"its list of totals {misfit}"
    if not all(0 <= count < 2**63 for count in (*manifest.facts.values(), *manifest.skipped.values())):
        yield "one of its totals is no count"
    for name, product in manifest.products.items():
        if not (re.fullmatch("[a-z_0-9]+", name) and product.files) or name == RUNS_FOLDER:
            yield f"the product {name[:40]!a} has no valid name, or no files"
        elif product.shared_folder or not all(
            re.fullmatch(rf"{name}(-[0-9]+|/[^/]+)?\.parquet", file) for file in product.files
        ):
            yield f"the product {name} names a file that is not its own"


def faults_of_recipe(recipe: Recipe) -> Iterator[str]:
    if not {*recipe.relations, *recipe.tables} <= RELATIONS or not recipe.relations:
        yield "its recipe names no inputs that a build can have"
    if not all(re.fullmatch(rf"{INPUTS_FOLDER}/[^/]+\.parquet", file) for file in recipe.files):
        yield f"its recipe names a file outside {INPUTS_FOLDER}/"
    if len(set(recipe.files)) < len(recipe.files):
        yield "its recipe names a file twice"
    if recipe.files and not all(table.file for table in recipe.page_tables):
        yield "it has only some of its page tables"
    if "\0" in "".join(shard.source + shard.state + shard.reason for shard in recipe.shards):
        yield "what it says of a file is not text"
    words = [word for one in recipe.lists.values() for word in (one.version, *(file.name for file in one.files))]
    if not all(map(_is_wording, words)):
        yield "what it says of a list is too long, or is not text"
    if not {site.state for site in recipe.sites} <= set(SITE_STATES):
        yield "one of its sites has no valid state"
    if any(len(site.cells) != len(recipe.headings) for site in recipe.sites):
        yield "its list's cells do not fit their headings"
    if not all(cell is None or _is_a_line(cell, MAX_CELL) for site in recipe.sites for cell in site.cells):
        yield "a cell of its list is too long, or is not text"


def faults_of_run(run: Run) -> Iterator[str]:
    if run.sizes != sorted(set(run.sizes)) or len(run.sizes) > _MAX_SIZES:
        yield "the sizes of a study are out of order, or too many"
    if run.measured != run.sample_count:
        yield "one of its studies is not finished"


def _is_wording(text: str) -> bool:
    return len(text) <= _MAX_WORDS and not re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]", text)


def _is_a_line(text: str, longest: int) -> bool:
    return 0 < len(text) <= longest and _is_wording(text) and text == " ".join(text.split())


def _is_period(text: str) -> bool:
    try:
        return typed_period(text) == text
    except InputError:
        return False
