"""Which of its parent's pages a slice keeps."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from msgspec.structs import asdict

from ingest.errors import at_field, refusal_at
from ingest.formats.criteria import Criteria
from ingest.formats.dates import describe_span, first_day, last_day, typed_period

_LAST_CAPTURES = "QUALIFY row_number() OVER (PARTITION BY url ORDER BY captured DESC NULLS LAST, page DESC) = 1"
# Some name from the host down to its domain is an entry.
_IS_LISTED = """EXISTS (
    FROM range(len(string_split(host, '.')) - len(string_split(domain, '.')) + 1) AS labels(dropped)
    WHERE array_to_string(string_split(host, '.')[dropped + 1:], '.') IN (SELECT unnest($domains))
)"""
_ONLY_LAST = ", and of those each URL's last capture"


class Filter(NamedTuple):
    sql: str
    arguments: Mapping[str, object]


class SliceFilters(Criteria, omit_defaults=True):
    since: str = ""  # a year, a month or a day, as is `until`
    until: str = ""
    latest: bool = False
    type: str = ""  # of the host, as the parent gives it

    @classmethod
    def of(
        cls,
        criteria: Criteria,
        since: str | None = None,
        until: str | None = None,
        latest: bool = False,
        type: str = "",
    ) -> Self:
        """None is a date that was not given."""
        start, end = _period("since", since), _period("until", until)
        if start and end and first_day(start) > last_day(end):
            raise refusal_at("until", f"The slice would start ({start}) after it ends ({end}).")
        return cls(**asdict(criteria), since=start, until=end, latest=latest, type=type)

    @property
    def needs_dates(self) -> bool:
        return bool(self.since or self.until or self.latest)

    def __bool__(self) -> bool:
        return super().__bool__() or self.needs_dates or bool(self.type)

    def __str__(self) -> str:
        if self.since and self.until:
            period = f" captured {describe_span(self.since, self.until)}"
        elif self.since:
            period = f" captured from {self.since} on"
        else:
            period = self.until and f" captured up to {self.until}"
        sites = self.type and f"{',' * bool(self.domains)} on sites of type {self.type}"
        return f"{super().__str__()}{sites}{period}{_ONLY_LAST * self.latest}"

    def condition(self, *, with_language: bool = True) -> Filter:
        """For a connection that has the parent's products."""
        tests: dict[str, tuple[str, object]] = {
            "language": ("language = $language", with_language and self.language),
            "suffix": ("ends_with('.' || host, '.' || $suffix)", self.suffix),
            "domains": (_IS_LISTED, self.domains),
            "type": ("host IN (SELECT host FROM hosts WHERE type = $type)", self.type),
            "since": ("left(captured, 10) >= $since", self.since and str(first_day(self.since))),
            "until": ("left(captured, 10) <= $until", self.until and str(last_day(self.until))),
        }
        given = {name: test for name, test in tests.items() if test[1]}
        return Filter(
            " AND ".join(sql for sql, _ in given.values()) or "true",
            {name: value for name, (_, value) in given.items()},
        )

    def kept_of(self, pages: str) -> Filter:
        """A query for their `shard` and `page`. The last capture is the last of those that pass the other filters."""
        sql, arguments = self.condition()
        return Filter(f"SELECT shard, page FROM ({pages}) WHERE {sql} {_LAST_CAPTURES * self.latest}", arguments)


def _period(field: str, text: str | None) -> str:
    with at_field(field):
        return "" if text is None else typed_period(text)
