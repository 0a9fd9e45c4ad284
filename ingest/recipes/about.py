"""A dataset's own words. They are no part of a build, so all of its versions have today's.

Packs hold them, so a check here may be loosened, and never tightened.
"""

import re
from collections.abc import Mapping
from typing import Annotated, NamedTuple, Self, get_type_hints
from urllib.parse import quote, unquote

import msgspec
from msgspec.structs import asdict

from ingest.errors import InputError

# What XML cannot hold, and what would turn round the text that follows it, such as a chart's source.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_DOI = re.compile(r"10\.[0-9]{4,9}(\.[0-9]+)*/\S+")
_DOI_LABEL = re.compile(r"\Adoi[: ]+", re.IGNORECASE)
_DOI_ADDRESS = re.compile(r"(?:https?://)?(?:dx\.|www\.)?doi\.org/([^?#]*)", re.IGNORECASE)


class Wording(NamedTuple):
    """One of the words, as the command and the admin ask for it."""

    label: str
    limit: int  # in characters
    meaning: str
    has_lines: bool = False

    @property
    def heading(self) -> str:
        return self.label[0].upper() + self.label[1:]

    @property
    def help(self) -> str:
        return f"{self.meaning} Up to {self.limit:,} characters."

    def tidy(self, typed: str) -> str:
        lines = typed.splitlines() if self.has_lines else [typed]
        return "\n".join(" ".join(line.split()) for line in lines).strip()

    def check(self, text: str) -> None:
        subject = f"The {self.label}"
        if len(text) > self.limit:
            raise ValueError(f"{subject} has {len(text):,} characters, and may have {self.limit:,}.")
        if found := _CONTROL.search(text.replace("\n", "") if self.has_lines else text):
            raise ValueError(f"{subject} has a character that cannot be shown: U+{ord(found[0]):04X}.")
        if text != text.strip():
            raise ValueError(f"{subject} starts or ends with a space.")


class About(msgspec.Struct, frozen=True, omit_defaults=True):
    title: Annotated[str, Wording("title", 100, "What pages, legends and citations call the dataset.")] = ""
    author: Annotated[
        str, Wording("author", 500, "Whom to cite, with semicolons between several: Lovelace, Ada; Bangor University.")
    ] = ""
    description: Annotated[
        str, Wording("description", 5000, "What it holds and why, as plain text.", has_lines=True)
    ] = ""
    licence: Annotated[
        str, Wording("licence", 200, "The licence of the counts, best as an SPDX id such as CC-BY-4.0.")
    ] = ""
    doi: Annotated[str, Wording("DOI", 200, "Such as 10.5281/zenodo.1234, or its address at doi.org.")] = ""

    def __post_init__(self) -> None:
        """msgspec runs this as it decodes, and makes a `ValidationError` of a `ValueError`."""
        for name, wording in WORDINGS.items():
            wording.check(getattr(self, name))
        if self.doi and not _DOI.fullmatch(self.doi):
            raise ValueError(f"{self.doi[:80]!r} is not a DOI. Give one such as 10.5281/zenodo.1234.")

    def with_typed(self, typed: Mapping[str, str]) -> Self:
        """Those that are not named stay as they are."""
        words = {name: WORDINGS[name].tidy(text) for name, text in typed.items()}
        if "doi" in words:
            words["doi"] = _bare_doi(words["doi"]) or words["doi"]
        try:
            return type(self)(**asdict(self) | words)
        except ValueError as error:
            raise InputError(str(error)) from None

    @property
    def authors(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, self.author.split(";")))))

    @property
    def short_author(self) -> str:
        return "; ".join(self.authors) if len(self.authors) <= 3 else f"{self.authors[0]} and others"

    @property
    def doi_url(self) -> str:
        return self.doi and f"https://doi.org/{quote(self.doi, safe='/():;')}"


WORDINGS: dict[str, Wording] = {
    name: hint.__metadata__[0] for name, hint in get_type_hints(About, include_extras=True).items()
}


def _bare_doi(pasted: str) -> str:
    text = _DOI_LABEL.sub("", pasted)
    return unquote(found[1]) if (found := _DOI_ADDRESS.match(text)) else text
