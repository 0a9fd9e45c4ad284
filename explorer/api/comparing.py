"""Packs and datasets side by side."""

from dataclasses import dataclass, replace
from itertools import chain, count

from explorer.api.sources import open_installed
from ingest.formats.dataset_names import mention
from studies.builds.manifest import Manifest
from studies.builds.reader import OpenBuild


@dataclass(frozen=True)
class AmongOthers(OpenBuild):
    """A build that can be compared with those that a script has opened, and with any dataset of the home."""

    own: OpenBuild

    @classmethod
    def of(cls, build: OpenBuild) -> "AmongOthers":
        held = build.name, build.version, build.folder, build
        return cls(*held, pinned=build.pinned, is_public=build.is_public, about=build.about)

    @property
    def manifest(self) -> Manifest:
        return self.own.manifest

    @property
    def is_from_a_pack(self) -> bool:
        return self.own.is_from_a_pack

    def admit(self, build: OpenBuild) -> OpenBuild:
        """Two packs may both hold version 1 of web. The second is then called web-2."""
        known = [self.own, *self.others]
        taken = {one.name for one in known if one.version == build.version and one.folder != build.folder}
        names = chain([build.name], (f"{build.name[:60]}-{number}" for number in count(2)))
        self.others.append(admitted := replace(build, name=next(name for name in names if name not in taken)))
        return admitted

    def open_other(self, name: str, version: int | None) -> OpenBuild:
        given = (one for one in self.others if (one.name, one.version) == (name, version))
        return next(given, None) or self.admit(open_installed(mention(name, version)))
