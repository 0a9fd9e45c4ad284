"""A whole graph, alone or beside another dataset."""

from dataclasses import dataclass

from studies.builds.needs import Need
from studies.builds.reader import OpenBuild
from studies.tables.basis import Basis
from studies.tables.description import date_of, describe_source

HAS_WHOLE_GRAPH = Need("domain graph", lambda build: "whole_links" in build.facts)


def release_of(build: OpenBuild) -> str:
    return str(build.manifest.request.values.get("release", build.name))


@dataclass(frozen=True)
class Beside(Basis):
    other: OpenBuild | None

    def builds(self) -> list[OpenBuild]:
        return [self.build, *filter(None, [self.other])]

    def pins(self) -> dict[str, str]:
        return super().pins() | ({"other_v": str(self.other.version)} if self.other and self.other.version else {})

    def oldest_first(self) -> list[OpenBuild]:
        return sorted(self.builds(), key=lambda build: (date_of(build) or "", build.name))

    def describe_other(self) -> list[str]:
        return [f"Beside it: {describe_source(self.other, self.builds())}"] if self.other else []
