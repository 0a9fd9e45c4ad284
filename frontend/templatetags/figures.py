"""Figures in running text, worded as in the tables."""

import re

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from studies.tables import formatting
from studies.tables.description import describe_caveats

register = template.Library()
register.filter("percent", formatting.percent)
register.filter("number", formatting.number)
register.filter("counted", formatting.counted)
register.filter("listed", formatting.listed)
register.filter("caveats", describe_caveats)
register.filter("beside", lambda firsts, seconds: zip(firsts, seconds, strict=True))


@register.filter
def with_code(text: str) -> SafeString:
    """A sentence that the command line prints too has its commands in backticks."""
    return SafeString(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


@register.filter
def as_finding(text: str) -> SafeString:
    finding, _, remarks = text.partition("\n")
    return format_html("{} <small>{}</small>", finding, remarks) if remarks else escape(finding)


@register.filter
def as_prose(sentences: list[str]) -> SafeString:
    return with_code(" ".join(sentences))
