"""Crawl Atlas from a script or a notebook.

>>> import crawl_atlas
>>> web = crawl_atlas.open("web")  # or "web@3", or a pack's path or URL
>>> web.table("language-pairs", source="Welsh", same=False)
>>> web.sql("FROM hosts WHERE language = 'cy'")
>>> web.chart("chord", exclude="en").save("chord.svg")
"""

from explorer.api.handles import Chart, Dataset, open
from explorer.api.running import Error
from ingest import __version__

__all__ = ["Chart", "Dataset", "Error", "__version__", "open"]
