"""Figures in running text, worded as in the tables."""

from django import template

from studies.tables import formatting

register = template.Library()
register.filter("percent", formatting.percent)
register.filter("number", formatting.number)
register.filter("counted", formatting.counted)
