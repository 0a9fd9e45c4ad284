import os
import re
import stat
import subprocess
import sysconfig
import tomllib
import venv
from pathlib import Path

import django
import pytest
import requests
from django.core.management import call_command
from packaging.requirements import Requirement

from explorer.home import prepare_home
from tests.support.installation import Installation
from tests.support.waiting import wait_until

ROOT = Path(__file__).parents[2]


def test_the_wheel_works_outside_the_checkout(tmp_path, crawl_files):
    if not (program := os.environ.get("ATLAS_TEST_INSTALLED")):
        pytest.skip("ATLAS_TEST_INSTALLED does not name a crawl-atlas installed from the wheel, as .ci/run does")
    with Installation(tmp_path / "home", program, PYTHONPATH="") as installed:
        assert str(ROOT).encode() not in installed.ok("shell", "--command", "import studies; print(studies.__file__)")
        installed.start()
        installed.ok("ingest", "mine", *crawl_files, "--public")
        installed.ok("study", "mine")
        script = "import crawl_atlas; print(crawl_atlas.__file__, crawl_atlas.open('mine').table('libraries')[0])"
        python = [Path(program).with_name("python"), "-P", "-c", script]
        printed = subprocess.run(python, env=installed.environment, capture_output=True, text=True, check=True).stdout
        assert "jQuery" in printed
        assert Path(printed.split()[0]).with_name("crawl_atlas-stubs").is_dir()
        assert b"jQuery" in installed.ok("export", "mine", "libraries")
        wait_until(lambda: requests.get(f"{installed.site}/d/demo/chord.png").ok)
        page = requests.get(f"{installed.site}/d/mine/languages/").text
        assets = re.findall(r'"(/static/[^"]+|/vega\.js)"', page)
        assert len(assets) > 5
        assert {requests.get(installed.site + asset).status_code for asset in assets} == {200}


@pytest.mark.slow
def test_manage_py_works_with_only_the_requirements_installed(tmp_path, crawl_files):
    venv.create(bare := tmp_path / "bare")
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": bare}))
    for entry in Path(django.__file__).parents[1].iterdir():
        if "crawl_atlas" not in entry.name:
            (packages / entry.name).symlink_to(entry)
    path = f"{bare / 'bin'}{os.pathsep}{os.environ['PATH']}"
    with Installation(tmp_path / "home", ROOT / "manage.py", PATH=path, PYTHONPATH="") as checkout:
        alone = subprocess.run(["python", "-P", "-c", "import ingest"], env=checkout.environment, capture_output=True)
        assert b"ModuleNotFoundError" in alone.stderr
        checkout.ok("ingest", "mine", crawl_files[0])
        assert b"http" in checkout.ok("export", "mine", "pages")


def test_the_pins_satisfy_what_the_project_declares():
    pins = dict(re.findall(r"^([\w.-]+)==(\S+)", (ROOT / "requirements.txt").read_text(), re.MULTILINE))
    for requirement in map(
        Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    ):
        assert pins[requirement.name] in requirement.specifier


def test_every_model_change_has_its_migration(capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes detected" in capsys.readouterr().out


def test_each_installation_has_a_secret_key_of_its_own_that_others_cannot_read(tmp_path):
    key = prepare_home(tmp_path / "one")
    assert prepare_home(tmp_path / "one") == key != prepare_home(tmp_path / "two")
    assert stat.S_IMODE((tmp_path / "one" / "secret-key").stat().st_mode) == 0o600
