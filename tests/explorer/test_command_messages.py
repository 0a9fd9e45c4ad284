"""What commands say when they start, and while they wait."""

import pytest

from explorer.fleet.status import why_waiting
from explorer.management.commands.start import greeting
from explorer.management.watching import wait_for_study
from ingest.errors import InputError
from ingest.models import Dataset
from studies.models import Build, ScalingRun


def test_start_prints_only_links_that_it_answers():
    assert "is at http://127.0.0.1:81/" in greeting("0.0.0.0", 81)
    assert "is at http://[::1]:81/" in greeting("::1", 81)
    assert ("http:" in (elsewhere := greeting("127.0.0.2", 81)), "ATLAS_PUBLIC_URL" in elsewhere) == (False, True)


def test_a_pause_is_the_reason_only_for_reading(name):
    dataset = Dataset.objects.create(name=name, paused=True)
    assert why_waiting(dataset) == "Paused." != why_waiting(dataset, is_reading=False)


def test_a_study_that_is_deleted_meanwhile_ends_with_a_sentence(demo):
    with pytest.raises(InputError, match="Study 0 was deleted"):
        wait_for_study(ScalingRun(pk=0, build=Build.objects.get(dataset__name=demo)))
