"""Choosing the second build of a comparison."""

from dataclasses import dataclass

from studies.builds.errors import NotInDataError
from studies.builds.reader import OpenBuild
from studies.tables.basis import Basis
from studies.tables.fields import optional_integer_field, text_field
from studies.tables.parameters import Parameters


@dataclass(frozen=True)
class Comparing(Parameters):
    other: str = text_field("Compared with", "The name of the other dataset.", 64)
    other_v: int | None = optional_integer_field(
        "Its version", "Which version of the other dataset. By default, its latest."
    )


@dataclass(frozen=True)
class TwoBuilds(Basis):
    second: OpenBuild

    def builds(self) -> list[OpenBuild]:
        return [self.build, self.second]

    def pins(self) -> dict[str, str]:
        return super().pins() | ({"other_v": str(self.second.version)} if self.second.version else {})


def two_builds(build: OpenBuild, comparing: Comparing) -> TwoBuilds:
    if not comparing.other:
        raise NotInDataError("A comparison needs a second dataset: name it with the parameter other.")
    return TwoBuilds(build, build.open_other(comparing.other, comparing.other_v))
