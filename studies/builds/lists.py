"""The rules, lists and models of a recipe. Whoever asks for a build reads them, and workers get their contents."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ingest.errors import InputError
from ingest.recipes.relations import PAGE_TABLES


@dataclass(frozen=True)
class TextFile:
    name: str
    text: str


@dataclass(frozen=True)
class ListContents:
    version: str
    files: tuple[TextFile, ...]  # the bundled one, and then the operator's


Lists = Mapping[str, ListContents]


def version_of(contents: str) -> str:
    return hashlib.sha256(contents.encode()).hexdigest()[:12]


@dataclass(frozen=True)
class RecipeList:
    """A study declares these in its `lists.py`. One with no bundled file is imported into the database."""

    name: str  # in the recipe and the provenance
    bundled: tuple[Path, ...] = ()
    setting: str = ""  # names a file that the operator adds to it
    # It also refuses a bad file.
    version: Callable[[tuple[TextFile, ...]], str] = lambda files: version_of("".join(file.text for file in files))
    check_addition: Callable[[tuple[TextFile, ...]], None] = lambda files: None  # when the operator names one
    title: str = ""  # if a dataset's overview states its version
    used_with: tuple[str, ...] = (PAGE_TABLES,)  # a dataset has it if its kind gives one of these relations
    labels_hosts: bool = False  # if so, a slice has its parent's, whose labels it keeps

    def read(self, extra: Path | None = None) -> ListContents:
        if not extra:
            return self.with_additions(())
        contents = self.with_additions((_read_text(extra),))
        self.check_addition(contents.files)
        return contents

    def with_additions(self, additions: tuple[TextFile, ...]) -> ListContents:
        files = (*map(_read_text, self.bundled), *additions)
        return ListContents(self.version(files), files)


def _read_text(path: Path) -> TextFile:
    try:
        return TextFile(path.name, path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text.") from None
