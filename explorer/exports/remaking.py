"""What a pack holds for its reviewer: how the figures were made, how to make them again, and how to cite them."""

import shlex
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from explorer.exports.methods import describe_methods
from ingest import __version__
from ingest.kinds.crawl_series import member_name
from ingest.kinds.registry import all_kinds
from ingest.models.shards import READ
from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.builds.recipe import Recipe
from studies.builds.runs import Run
from studies.pages.citation import citation_file, cite_dataset, terms
from studies.tables.formatting import sentences
from studies.versions.chosen_lists import all_lists

_DOMAINS_FILE = "domains.txt"
_WIDTH = 100
_REMARKS = {
    "PARENT": "PARENT is the dataset that this one was cut from, which is not in this pack.",
    "FOLDER": "FOLDER holds the files that were read.",
    "import_advisories": "import_advisories fetches today's advisories, which may be more than were used.",
}


def papers(build: OpenBuild, recipe: Recipe, studies: Sequence[Run], own_list: str) -> dict[str, bytes]:
    """Files by their names. No program reads them."""
    lists, settings = {}, []
    for one in all_lists():
        added = recipe.lists[one.name].files[len(one.bundled) :] if one.setting and one.name in recipe.lists else ()
        for file in added:
            lists[name := f"added-lists/{one.name}{PurePosixPath(one.bundled[0].name).suffix}"] = file.text
            settings.append(f"export {one.setting}={name}")
    commands = list(_commands(build, recipe, studies))
    script = [*settings, *(shlex.join(["crawl-atlas", *one]) for one in commands)]
    texts = {
        "README.txt": _read_me(build, script, sentences(*_remarks(recipe, commands))),
        "CITATION.cff": citation_file(build),
        **({_DOMAINS_FILE: own_list} if own_list else {}),
        **lists,
    }
    return {name: text.encode() for name, text in texts.items()}


def _commands(build: OpenBuild, recipe: Recipe, studies: Sequence[Run]) -> Iterator[list[str]]:
    """They make a dataset of another name, since whoever has opened the pack has one of this."""
    name, origin, asked = f"{build.name[:58]}-again", recipe.provenance, recipe.request
    if any(one.name in recipe.lists and not one.bundled for one in all_lists()):
        yield ["import_advisories"]
    if origin.synthetic and not origin.slice:
        name = build.name
        yield ["start"]
    elif kind := all_kinds().get(asked.kind):
        values = asked.values | ({"domains": _DOMAINS_FILE} if "domains" in asked.values else {})
        yield from (making := kind.request.commands(name, values, recipe.shards))
        if "drawn_from" in values:  # it is made again as one of a series
            name = member_name(making[-1][1], origin.crawl or "")
    is_of_a_crawl = origin.directory == recipe.directory_key
    if origin.directory and not origin.slice and (build.has(HAS_PAGES) or not is_of_a_crawl):
        yield ["import_languages", name, *["--crawl"] * is_of_a_crawl, origin.directory]
    if origin.ranks and origin.ranks != asked.values.get("release"):
        yield ["import_ranks", name, "--release", origin.ranks]
    for run in studies:
        yield ["study", name, *run.options]


def _remarks(recipe: Recipe, commands: list[list[str]]) -> Iterator[str]:
    yield "Run these in an unzipped copy of the pack, beside any files that they name."
    yield from (remark for word, remark in _REMARKS.items() if any(word in one for one in commands))
    if any(shard.state not in READ for shard in recipe.shards):
        yield "Some of what was asked for was not read, and these figures lack it: see the table `shards`."
    if recipe.lists:
        yield "recipe.json says which files were read, and has the text of every rule and list that was used."


def _read_me(build: OpenBuild, script: list[str], remarks: str) -> str:
    parts = [
        build.about.title or build.name,
        _wrapped(build.about.description),
        _wrapped(
            f"This is a pack: {build.full_name}, as Crawl Atlas {__version__} wrote it. To browse it, run "
            "`crawl-atlas open FILE`. In Python, `crawl_atlas.open(FILE)` reads it where it lies. Keep it zipped."
        ),
        "METHODS",
        _wrapped(describe_methods(build)),
        "TO MAKE IT AGAIN",
        "\n".join(f"    {line}" for line in script),
        _wrapped(remarks),
        "TERMS",
        _wrapped(terms(build)),
        "CITATION",
        _wrapped(cite_dataset(build).text),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _wrapped(text: str) -> str:
    lines = text.strip().splitlines()
    return "\n".join(textwrap.fill(line, _WIDTH, break_long_words=False, break_on_hyphens=False) for line in lines)
