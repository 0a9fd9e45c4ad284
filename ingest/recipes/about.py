"""A dataset's own words. They are no part of a build, so all of its versions have today's."""

import msgspec


class About(msgspec.Struct, frozen=True, omit_defaults=True):
    title: str = ""
    author: str = ""
    description: str = ""
    licence: str = ""
    doi: str = ""
