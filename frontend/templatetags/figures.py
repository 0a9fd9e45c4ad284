"""Figures in running text, worded as in the tables."""

from django import template

from studies.tables import wording

register = template.Library()
register.filter("percent", wording.percent)
register.filter("number", wording.number)
register.filter("counted", wording.counted)
