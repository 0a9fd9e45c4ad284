"""Builds at half the cost, for tests that make many and look at no script."""

from dataclasses import replace

import pytest

from studies import registry
from studies.builds.reader import OpenBuild

_LEFT_OUT = ("scripts.", "site_types.")


@pytest.fixture
def light_builds(monkeypatch):
    """The test fails if anything asks for a product that was left out, so it cannot pass for lack of one."""
    whole, holds, missed = registry.definitions(), OpenBuild.holds, set()
    left_out = whole.stored & {product.short_name for product in whole.products if product.name.startswith(_LEFT_OUT)}

    def noting_what_is_missed(build, products):
        products = set(products)
        missed.update(product for product in products & left_out if build.exists and not holds(build, [product]))
        return holds(build, products)

    monkeypatch.setattr(registry, "definitions", lambda: replace(whole, stored=whole.stored - left_out))
    monkeypatch.setattr(OpenBuild, "holds", noting_what_is_missed)
    yield
    assert not missed, "This test needs whole builds."
