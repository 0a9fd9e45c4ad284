"""An address as a form, which people can follow and crawlers do not."""

from urllib.parse import parse_qsl, urlsplit

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag
def button_to(url: str, text: str, label: str) -> SafeString:
    parts = urlsplit(url)
    fields = format_html_join("", '<input type="hidden" name="{}" value="{}">', parse_qsl(parts.query))
    form = '<form action="{}">{}<button class="plain" aria-label="{}">{}</button></form>'
    return format_html(form, parts.path, fields, label, text)
