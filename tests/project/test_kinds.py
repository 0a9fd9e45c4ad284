"""A kind of dataset is a folder: nothing outside it asks for it, and what it declares serves every use."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import load_command_class
from selectolax.lexbor import LexborHTMLParser

from ingest.kinds.registry import FOLDERS, all_kinds

ROOT = Path(__file__).parents[2]
ASKING = re.compile(
    r"""
    (\.|__)made_of\b | \bmade_of(__\w+)?= | \.particulars\b | \bparticulars__
    | \.site_choice\b | \b(dataset|parent)\.slice\b
    | \b(provenance|origin|request)\.kind\b
    | \bkind(_of\([^()]*\))?\.(name|label)\ *(==|!=|(not\ )?in\b)
    | \b(isinstance|issubclass|type)\((\w+\.)?kind(_of)?\b
    | \bingest\.kinds\.(FOLDERS)\b
    """.replace("FOLDERS", "|".join(FOLDERS)),
    re.VERBOSE,
)
MAY_ASK = {
    "ingest/kinds/registry.py": {".made_of"},
    # These make a request of one kind, or run its job.
    "explorer/demo.py": {"ingest.kinds.files"},
    "explorer/management/commands/open.py": {"ingest.kinds.pack"},
    "explorer/web/import_buttons.py": {"ingest.kinds.statistics"},
    "explorer/web/babel_import.py": {"ingest.kinds.pairs"},
    "ingest/tasks.py": {"ingest.kinds.sites"},
    "studies/tasks.py": {"ingest.kinds.slice"},
    "studies/languages/paper.py": {"ingest.kinds.pairs"},  # for the digest of the paper's counts
}


def questions_in(text):
    return {found[0] for found in ASKING.finditer(text)}


def test_nothing_outside_a_kinds_folder_asks_for_it():
    own = tuple(f"ingest/kinds/{folder}/" for folder in FOLDERS)
    packages = ("explorer", "frontend", "ingest", "studies")
    files = (file for name in packages for ending in ("py", "html") for file in (ROOT / name).rglob(f"*.{ending}"))
    asked = {str(file.relative_to(ROOT)): questions_in(file.read_text(encoding="utf-8")) for file in files}
    outside = {
        name: one for name, one in asked.items() if one and not name.startswith(own) and "migrations" not in name
    }
    assert outside == MAY_ASK | {"ingest/recipes/origin.py": {"provenance.kind"}}  # WAT, which is a format of pages


@pytest.mark.parametrize(
    "line",
    [
        'if dataset.made_of == "slice":',
        'Shard.objects.filter(dataset__made_of="graph")',
        'Dataset.objects.exclude(made_of="pairs")',
        '{% if build.kind.name != "pairs" %}',
        'if kind_of(dataset).name in ("files", "sample"):',
        "isinstance(build.kind, WebGraph)",
        'manifest.provenance.kind == "graph"',
        "{{ dataset.particulars.id }}",
        "dataset.slice.parent",
        "from ingest.kinds.web_graph.plan import describe_second_download",
    ],
)
def test_each_way_of_asking_is_noticed(line):
    assert questions_in(line)


def test_every_folder_is_on_the_list():
    assert {file.parent.name for file in (ROOT / "ingest" / "kinds").glob("*/kind.py")} == set(FOLDERS)
    assert len(all_kinds()) == len(FOLDERS)


@pytest.mark.parametrize(("folder", "kind"), list(zip(FOLDERS, all_kinds().values(), strict=True)), ids=FOLDERS)
def test_a_request_gives_its_options_and_its_form(staff, stand_in, configure, crawl_files, folder, kind):
    configure(ATLAS_IMPORT_FOLDER=crawl_files[0].parent)
    crawl_files[0].with_name("a.atlas").touch()
    request = kind.request
    parser = load_command_class("explorer", request.command).create_parser("", request.command)
    options = {option.key for option in request.declared("option").values()}
    assert {*request.named_by, *request.needs} <= options <= {action.dest for action in parser._actions}

    page = LexborHTMLParser(staff.get(f"/admin/ingest/dataset/add-{folder.replace('_', '-')}/").text)
    shown = {field.attributes["name"] for field in page.css(".atlas-start .form-row [name]")}
    assert shown == ({*request.form_fields(), "name", "public"} if request.title else set())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("work", "needless"),
    [
        ("from explorer.fleet.sweep import sweep; sweep()", {"pyarrow", "requests"}),
        ("from ingest.kinds.registry import *; kind_of(Dataset(made_of='sample'))", {"pyarrow.compute", "w3lib"}),
    ],
    ids=["an idle sweep", "a reader"],
)
def test_a_process_imports_only_the_kinds_that_it_needs(embedded, work, needless):
    script = f"from explorer.start_up import start_up; start_up(); {work}; import sys; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], env=embedded.environment, cwd=ROOT, text=True)
    assert needless & set(imported.split()) == set()
