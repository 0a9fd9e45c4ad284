"""What figures rest on. That decides how a URL pins them, how long they may be cached, and who may see them."""

from dataclasses import dataclass

from studies.builds.reader import OpenBuild
from studies.tables.parameters import Parameters


@dataclass(frozen=True)
class Basis:
    """One build. A subclass adds what else its figures rest on: a scaling study, or other builds."""

    build: OpenBuild

    def builds(self) -> list[OpenBuild]:
        return [self.build]

    def legend(self) -> list[tuple[OpenBuild, str]]:
        """Each of its builds once, as its charts order and name them."""
        return [(build, build.title) for build in self.builds()]

    def recorded_columns(self, table: str) -> dict[str, str] | None:
        """The names and definitions that a table's columns had when its figures were made, if it had any."""
        return self.build.manifest.columns.get(table) if self.build.exists else None

    def pins(self) -> dict[str, str]:
        """The parameters that make a URL give today's figures for good."""
        return {"v": str(self.build.version)} if self.build.version else {}

    def can_be_pinned(self) -> bool:
        return all(build.version is not None for build in self.builds())

    def is_permanent(self) -> bool:
        return all(build.pinned for build in self.builds())

    def is_public(self) -> bool:
        return all(build.is_public for build in self.builds())


def one_build(build: OpenBuild, _: Parameters) -> Basis:
    return Basis(build)
