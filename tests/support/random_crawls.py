"""Seeded crawls whose every fact is known, for checking counts against brute force."""

import json
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from random import Random

from tests.support.archives import gzipped, response, wat_records

TEXTS = {
    "en": "The children walked along the river and watched the boats that were coming into the harbour.",
    "de": "Die Kinder gingen am Fluss entlang und sahen den Booten zu, die in den Hafen einliefen.",
    "fr": "Les enfants marchaient le long de la rivière et regardaient les bateaux entrer dans le port.",
    "ru": "Дети шли вдоль реки и смотрели на лодки, которые входили в гавань после долгого плавания.",
    "und": "",
}

# src, library, version
SCRIPTS = [
    ("/js/jquery-1.7.2.min.js", "jQuery", "1.7.2"),
    ("https://code.jquery.com/jquery-3.6.0.js", "jQuery", "3.6.0"),
    ("http://cdn.scripts.net/lib/jquery.js?x=1", "jQuery", None),
    ("//cdn.scripts.net/lib/JQUERY.js", "jQuery", None),
    ("js/bootstrap.min.js", "Bootstrap", None),
    ("https://unpkg.com/react@18.2.0/umd/react.production.min.js", "React", "18.2.0"),
    ("https://unpkg.com/left-pad@1.3.0/index.js", "left-pad", "1.3.0"),
    ("https://www.google-analytics.com/analytics.js", "Google Analytics", None),
    ("/js/main.js#top", None, None),
    ("//www.scripts.net/main.js", None, None),
    ("https://scripts.net/feed/", None, None),
]
WIDGETS = {"www.googletagmanager.com/gtm.js": "Google Tag Manager", "google-analytics.com/ga.js": "Google Analytics"}
UNKNOWN_INLINE = "cdn.scripts.net/loader.js"
NO_SCRIPTS = ("images.scripts.net/logo.png", "window.config/app.js")
DEFERRED = [
    ("/js/swiper.min.js", "Swiper", None),
    ("https://code.jquery.com/jquery-1.12.4.js", "jQuery", "1.12.4"),
    ("http://203.0.113.7/x.js", None, None),
]
# What `with_frameworks` adds. First, as SCRIPTS, libraries that need others or are needed.
DEPENDENT = [
    ("/_next/static/chunks/main.js", "Next.js", None),
    ("/js/jquery.ui.touch-punch.js", "jQuery UI Touch Punch", None),
    ("/wp-content/plugins/woocommerce/cart.js", "WooCommerce", None),
    ("/wp-includes/js/wp-embed.js", "WordPress", None),
]
MODULES = [
    ("https://ga.jspm.io/npm:jquery@3.4.1/dist/jquery.js", "jQuery", "3.4.1"),
    ("https://esm.sh/vue@3.4.0", "Vue", "3.4.0"),
    ("/_nuxt/entry.js", "Nuxt", None),
    ("https://cdn.scripts.net/module.js", None, None),
]
# HTML or a tag's content, library, version, evidence
MARKUP = [
    ("<i data-v-7ba5bd90></i>", "Vue", None, "the attribute data-v-*"),
    ('<i ng-version="17.1.0"></i>', "Angular", "17.1.0", "the attribute ng-version"),
    ('<i id="___gatsby"></i>', "Gatsby", None, "the id ___gatsby"),
    ('<i title="x-data"></i>', None, None, None),
]
GENERATORS = [
    ("WordPress 6.4.2", "WordPress", "6.4.2", "the generator tag “WordPress 6.4.2”"),
    ("Elementor 3.1; features: a", "Elementor", "3.1", "the generator tag “Elementor 3.1”"),
    ("Notepad", None, None, None),
]
# What `with_resources` adds. Some hosts serve scripts too, and the last two are no third parties.
RESOURCES = [
    ("style", "https://fonts.googleapis.com/css2?family=Lato"),
    ("style", "https://fonts.googleapis.com/css2?family=Inter"),
    ("style", "//code.jquery.com/ui/theme.css"),
    ("style", "https://scripts.net/site.css"),
    ("font", "https://fonts.gstatic.com/lato.woff2"),
    ("font", "https://cdn.scripts.net/icons.woff"),
    ("frame", "https://www.youtube.com/embed/1"),
    ("frame", "https://www.googletagmanager.com/ns.html"),
    ("frame", "http://203.0.113.7/banner"),
    ("frame", "http://localhost/test"),
    ("style", "/own.css"),
]
# What `with_alternates` adds, and the language that each tag means.
HREFLANGS = {"en": "en", "en-GB": "en", "DE_at": "de", "fr": "fr", "rus": "ru", "nb-NO": "no", "no": "no"}
HREFLANGS |= {"x-default": None, "jp": None} | {code: code for code in ["cy", "ga", "gd", "br", "kw", "gv", "eu", "ca"]}
_RESOURCE_TAGS = {
    "style": '<link rel=stylesheet href="{}">',
    "font": '<link rel=preload as=font href="{}">',
    "frame": '<iframe src="{}"></iframe>',
}


@dataclass(frozen=True)
class KnownPage:
    shard: int
    url: str
    host: str
    language: str
    linked: tuple  # hosts, on any domain
    scripts: tuple  # (src, library, version, has integrity)
    widgets: tuple  # addresses in inline code
    deferred: tuple = ()  # as scripts
    preloaded: tuple = ()  # as scripts
    imported: tuple = ()  # as scripts
    markup: tuple = ()
    generators: tuple = ()
    resources: tuple = ()  # (what, address)
    alternates: tuple = ()  # (hreflang, host)

    @property
    def domain(self):
        return domain_of(self.host)

    @property
    def external_hosts(self):
        return {host for host in self.linked if domain_of(host) != self.domain}


def domain_of(host):
    return ".".join(host.split(".")[-2:])


def random_crawl(seed, shards=4, pages=60):
    random = Random(seed)
    domains = [f"site{number}.{random.choice(['com', 'de', 'org'])}" for number in range(30)]
    hosts = [prefix + domain for domain in domains for prefix in ("", "blog.")] + ["facebook.com", "de.linkedin.com"]
    usual_language = {host: random.choice(list(TEXTS)) for host in hosts}
    linkable = hosts + [f"never-crawled{number}.com" for number in range(10)]
    crawl = []
    for number in range(shards * pages):
        host = random.choice(hosts)
        crawl.append(
            KnownPage(
                shard=number // pages,
                url=f"{random.choice(['http', 'https'])}://{random.choice(['', 'www.'])}{host}/{number}",
                host=host,
                language=usual_language[host] if random.random() < 0.7 else random.choice(list(TEXTS)),
                linked=tuple(random.choices(linkable, k=random.choice([0, 0, 1, 2, 5]))),
                scripts=tuple((*script, random.random() < 0.4) for script in random.choices(SCRIPTS, k=number % 6)),
                widgets=tuple(widget for widget in WIDGETS if random.random() < 0.3),
            )
        )
    return [_with_more_ways(page, random) for page in crawl]


def _with_more_ways(page, random):
    inline = tuple(address for address in (UNKNOWN_INLINE, *NO_SCRIPTS) if random.random() < 0.2)
    deferred = tuple((*script, random.random() < 0.4) for script in DEFERRED if random.random() < 0.15)
    return replace(page, widgets=page.widgets + inline, deferred=deferred)


def with_frameworks(crawl, seed):
    random = Random(seed)

    def some(choices, *more):
        return tuple((*one, *more) for one in choices if random.random() < 0.12)

    def extended(page):
        scripts = page.scripts + some(DEPENDENT, False)
        if page.scripts and random.random() < 0.2:
            scripts += (("/js/preact.min.js", "Preact", None, False),)
        modules = {"preloaded": some(MODULES, False), "imported": some(MODULES, None)}
        return replace(page, scripts=scripts, **modules, markup=some(MARKUP), generators=some(GENERATORS))

    return [extended(page) for page in crawl]


def with_resources(crawl, seed):
    random = Random(seed)
    return [replace(page, resources=tuple(random.sample(RESOURCES, random.randrange(4)))) for page in crawl]


def with_alternates(crawl, seed):
    """Some are on other domains, or on hosts that are only linked to. One host declares too many languages."""
    random, hosts = Random(seed), sorted({page.host for page in crawl})
    domains = [domain_of(host) for host in hosts if host.startswith("site")]

    def extended(page):
        places = [page.host, page.host, f"blog.{page.domain}", f"never-read.{page.domain}", random.choice(hosts)]
        tags = random.choices([*HREFLANGS][:9], k=random.choice([0, 0, 0, 0, 1, 3]))
        alternates = [(tag, random.choice(places)) for tag in tags]
        alternates += [(tag, page.host) for tag in HREFLANGS if page.host == crawl[0].host]
        linked = [f"never-read.{random.choice(domains)}", crawl[0].host] * (random.random() < 0.15)
        return replace(page, alternates=tuple(alternates), linked=(*page.linked, *linked))

    return [extended(page) for page in crawl]


def as_warc(pages, date=None):
    return gzipped(response(_html(page), page.url, date=date) for page in pages)


def as_wat(pages):
    return gzipped(
        one
        for page in pages
        for one in wat_records(
            page.url,
            [f"https://{host}/" for host in page.linked],
            [script[0] for script in page.scripts],
            language=None if page.language == "und" else page.language,
            generators=[generator[0] for generator in page.generators],
            resources=page.resources,
        )
    )


def shard_files(crawl, kind="warc", date=None):
    write, suffix = (as_wat, "warc.wat.gz") if kind == "wat" else (partial(as_warc, date=date), "warc.gz")
    numbers = sorted({page.shard for page in crawl})
    return {f"part-{n:02}.{suffix}": write([page for page in crawl if page.shard == n]) for n in numbers}


def _html(page):
    scripts = [f'<script src="{escape(s[0])}" {"integrity=sha256-x" * s[3]}></script>' for s in page.scripts]
    scripts += [f'<script data-src="{s[0]}" {"integrity=sha256-x" * s[3]}></script>' for s in page.deferred]
    scripts += [f'<link rel=modulepreload href="{s[0]}">' for s in page.preloaded]
    if pins := {f"name{number}": s[0] for number, s in enumerate(page.imported)}:
        scripts.append(f"<script type=importmap>{json.dumps({'imports': pins})}</script>")
    scripts += [f'<meta name=generator content="{one[0]}">' for one in page.generators]
    scripts += [one[0] for one in page.markup]
    scripts += [_RESOURCE_TAGS[what].format(address) for what, address in page.resources]
    scripts += [f'<link rel=alternate hreflang="{tag}" href="https://{host}/">' for tag, host in page.alternates]
    inline = [f"<script>load('https://{widget}')</script>" for widget in page.widgets]
    links = [f'<a href="https://{host}/"></a>' for host in page.linked]
    return "".join([*scripts, *inline, f"<p>{TEXTS[page.language]}</p>", *links])
