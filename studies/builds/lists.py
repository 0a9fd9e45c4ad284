"""The lists that an operator can extend. Whoever asks for a build reads them, and workers get their contents."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ingest.errors import InputError


@dataclass(frozen=True)
class TextFile:
    name: str
    text: str


@dataclass(frozen=True)
class ListContents:
    version: str
    files: tuple[TextFile, ...]  # the bundled one, and then the operator's


Lists = Mapping[str, ListContents]


@dataclass(frozen=True)
class ExtensibleList:
    name: str  # in the recipe and the provenance
    bundled: Path
    setting: str  # names the operator's file
    version: Callable[[tuple[TextFile, ...]], str]  # also refuses a bad file
    for_pages: bool = True
    for_web_graphs: bool = False
    check_addition: Callable[[tuple[TextFile, ...]], None] = lambda files: None  # when the operator names one

    def read(self, extra: Path | None = None) -> ListContents:
        if not extra:
            return self.with_additions(())
        contents = self.with_additions((_read_text(extra),))
        self.check_addition(contents.files)
        return contents

    def with_additions(self, additions: tuple[TextFile, ...]) -> ListContents:
        files = (_read_text(self.bundled), *additions)
        return ListContents(self.version(files), files)


@dataclass(frozen=True)
class BundledList:
    """Files that only a release changes."""

    name: str  # in the recipe and the provenance
    paths: tuple[Path, ...]
    for_pages = True
    for_web_graphs = False

    def read(self) -> ListContents:
        files = tuple(map(_read_text, self.paths))
        return ListContents(version_of("".join(file.text for file in files)), files)


def _read_text(path: Path) -> TextFile:
    try:
        return TextFile(path.name, path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text.") from None


def version_of(contents: str) -> str:
    return hashlib.sha256(contents.encode()).hexdigest()[:12]
