"""Reading a page as its reader does."""

import json

from selectolax.lexbor import LexborHTMLParser


def text_of(answer, selector="main"):
    page = LexborHTMLParser(answer.text)
    page.strip_tags(["script"])
    return " ".join(page.css_first(selector).text(separator=" ").split())


def in_view(answer, selector):
    """Without what is folded away."""
    part = LexborHTMLParser(answer.text).css_first(selector)
    for folded in part.css("details > :not(summary), script, noscript"):
        folded.decompose()
    return " ".join(part.text(separator=" ").split())


def chart_data(answer, chart):
    """The rows that a chart on the page draws, by the name of their kind."""
    spec = json.loads(LexborHTMLParser(answer.text).css_first(f"[data-chart={chart}] script").text())
    return {data["name"]: data["values"] for data in spec["data"] if "values" in data}


def table_lines(answer, title):
    listing = LexborHTMLParser(answer.text).css_first(f'[data-part="table {title}"]')
    return [[" ".join(cell.text().split()) for cell in line.css("td")] for line in listing.css("tbody tr")]


def link_named(answer, text):
    return next(a.attributes["href"] for a in LexborHTMLParser(answer.text).css("a") if a.text() == text)
