"""The demo's WARC files. Each is made from its name alone, so any worker makes the same one."""

import io
import tomllib
from collections import Counter
from functools import cache
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

YEAR = 2025  # which world.toml describes
EARLIER_YEARS = (2015, 2020)

_FILES = 16
_PAGES_PER_FILE = 250
_SITES_PER_WEIGHT = 60
_PLATFORMS = ["www.facebook.com", "www.youtube.com", "twitter.com", "github.com"]


def file_names(year: int) -> list[str]:
    return [f"synthetic-{f'{year}-' * (year != YEAR)}{number:02}.warc.gz" for number in range(_FILES)]


def generate_file(name: str) -> bytes:
    year = next(year for year in (YEAR, *EARLIER_YEARS) if name in file_names(year))
    dated = {"WARC-Date": f"{year}-06-{1 + file_names(year).index(name):02}T12:00:00Z"}
    random, archive = Random(name), io.BytesIO()
    writer = WARCWriter(archive, gzip=True)
    languages, seen = _world()["languages"], Counter[str]()
    for _ in range(_PAGES_PER_FILE):
        (language,) = random.choices(list(languages), [entry["weight"] for entry in languages.values()])
        host = _popular_host(random, language, skew=0.6)
        status = "404 Not Found" if random.random() < 0.03 else "200 OK"
        headers = StatusAndHeaders(status, [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1")
        body = io.BytesIO(_page(random, host, language, YEAR - year).encode())
        seen[host] += 1
        url = f"https://{host}/{file_names(year).index(name)}/{seen[host]}"  # so that years have some pages in common
        writer.write_record(
            writer.create_warc_record(url, "response", body, http_headers=headers, warc_headers_dict=dated)
        )
    return archive.getvalue()


@cache
def _world() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("world.toml").read_text(encoding="utf-8"))


@cache
def _popularity(sites: int, skew: float) -> list[float]:
    return list(accumulate(rank**-skew for rank in range(1, sites + 1)))


def _popular_host(random: Random, language: str, skew: float) -> str:
    """Zipf's law: a few sites get most of the attention."""
    entry = _world()["languages"][language]
    sites = entry["weight"] * _SITES_PER_WEIGHT
    (rank,) = random.choices(range(1, sites + 1), cum_weights=_popularity(sites, skew))
    return f"synthetic-{language}-{rank}.{entry['tld']}"


def _page(random: Random, host: str, language: str, years_ago: int) -> str:
    languages = _world()["languages"]
    targets = [platform for platform in _PLATFORMS if random.random() < 0.06]
    for _ in range(min(40, int(2 * random.paretovariate(1.6)) - 1)):
        neighbour, stranger = random.choice(languages[language]["reads"]), random.choice(list(languages))
        (linked,) = random.choices([language, "en", neighbour, stranger], [66, 17 - years_ago, 15 + years_ago, 2])
        targets.append(_popular_host(random, linked, skew=1.0))
    text = " ".join(random.sample(languages[language]["sentences"], 3))
    links = "".join(f'<a href="https://{target}/">→</a>' for target in targets)
    head = _scripts(host, years_ago) + _alternates(host, language)
    return f"<!doctype html><head>{head}</head><body><p>{text}</p>{links}{_embeds(host)}</body>"


def _alternates(host: str, language: str) -> str:
    random = Random(f"alternates of {host}")
    chances = dict.fromkeys(_world()["languages"][language]["reads"], 0.05) | {"en": 0.15}
    codes = [code for code, chance in chances.items() if random.random() < chance]
    return "".join(f'<link rel="alternate" hreflang="{code}" href="/{code}/">' for code in codes)


def _embeds(host: str) -> str:
    random = Random(f"embeds of {host}")
    return "".join(tag for tag, chance in _world()["embeds"].items() if random.random() < chance)


def _scripts(host: str, years_ago: int) -> str:
    random, world = Random(host), _world()
    weights = [stack["weight"] / stack.get("growth", 1) ** years_ago for stack in world["stacks"]]
    (stack,) = random.choices(world["stacks"], weights)
    extras, inline = (
        [url for url, chance in world[part].items() if random.random() < chance] for part in ("extras", "inline")
    )
    integrity = ' integrity="sha384-synthetic"' if random.random() < 0.15 else ""
    tags = [f'<script src="{url}"{integrity}></script>' for url in stack["scripts"]]
    tags += [f'<script src="{url}"></script>' for url in extras]
    return "".join(tags + [f"<script>load('{url}')</script>" for url in inline])
