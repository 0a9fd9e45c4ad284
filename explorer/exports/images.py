from functools import partial

from explorer.exports.helper_pool import HelperPool
from explorer.exports.rendering import render
from studies.charts.vega import Spec

_RENDER_SECONDS = 60
_renderers = HelperPool("drawing images", size=2, most_orders=32)


def render_image(spec: Spec, extension: str, key: str, asker: str) -> bytes:
    return _renderers.run(key, asker, partial(render, spec, extension), _RENDER_SECONDS)
