"""What visitors' studies store is bounded, and only staff take any of it away."""

from pathlib import Path

import pytest

from ingest import storage
from studies.builds.errors import LostFileError
from studies.models import ScalingRun
from tests.support.in_process import ingest, rows, run_study, work_on

pytestmark = pytest.mark.usefixtures("light_builds")

ADMIN = "/admin/studies/study/"


@pytest.fixture
def dataset(name, crawl_files):
    return ingest(name, crawl_files[:1])


def ask(client, dataset, seed):
    return client.post(f"/d/{dataset}/graph/", {"sizes": "1", "seed": seed})


def study_of(dataset, seed):
    return ScalingRun.objects.get(build__dataset=dataset, seed=seed)


def test_past_the_total_a_visitors_new_study_is_refused_until_staff_delete_one(visitor, staff, dataset, configure):
    configure(ATLAS_VISITOR_MAX_STUDIES=ScalingRun.objects.filter(endorsed_at=None).count() + 1)
    first = ask(visitor, dataset, 1).url
    work_on(dataset)
    refused = ask(visitor, dataset, 2)
    assert (refused.status_code, "stores as many visitors&#x27; studies" in refused.text) == (400, True)
    assert (ask(visitor, dataset, 1).url, visitor.get(first).status_code) == (first, 200)
    assert ask(staff, dataset, 3).status_code == 302
    listed = staff.get(ADMIN, {"asker": "visitors"}).text
    assert [f"study {study_of(dataset, seed).pk}<" in listed for seed in (1, 3)] == [True, False]

    staff.post(f"{ADMIN}{study_of(dataset, 1).pk}/delete/", {"post": "yes"})
    assert ask(visitor, dataset, 2).status_code == 302


def test_deleting_a_study_warns_frees_its_files_and_never_gives_its_number_again(visitor, staff, dataset):
    kept, study = run_study(dataset, seed=1), run_study(dataset, seed=2)
    choice = {"action": "delete_selected", "_selected_action": study.pk}
    assert f"study {study.pk}: its pinned URLs will end" in staff.post(ADMIN, choice).text
    visitor.post(ADMIN, choice | {"post": "yes"})
    assert visitor.get(f"/d/{dataset}/scaling.csv?study={study.pk}").status_code == 200

    staff.post(ADMIN, choice | {"post": "yes"})
    assert [Path(storage.address(one.folder)).exists() for one in (kept, study)] == [True, False]
    assert run_study(dataset, seed=2).pk > study.pk
    assert visitor.get(f"/d/{dataset}/scaling.csv?study={study.pk}").status_code == 404


def test_only_staff_start_a_cancelled_study_again(visitor, staff, dataset):
    staff.post(ask(visitor, dataset, 1).url + "cancel")
    again = ask(visitor, dataset, 1)
    assert (again.status_code, "Staff cancelled this study" in again.text) == (400, True)
    assert study_of(dataset, 1).state == "cancelled"
    ask(staff, dataset, 1)
    assert study_of(dataset, 1).state == "queued"


def test_a_lost_file_of_members_is_named(dataset):
    study = run_study(dataset)
    storage.remove(f"{study.folder}/members.parquet")
    with pytest.raises(LostFileError, match=f"Storage lacks files of study {study.pk}"):
        rows(dataset, "communities")
