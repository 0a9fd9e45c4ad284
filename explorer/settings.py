from pathlib import Path
from urllib.parse import urlsplit

import environ
from csp.constants import NONE, SELF

import studies
from explorer.home import home_folder, stored_key
from explorer.options import read_option

ATLAS_HOME: Path = home_folder()
ATLAS_SCRATCH = ATLAS_HOME / "scratch"
ATLAS_IMPORT_FOLDER: Path = read_option("ATLAS_IMPORT_FOLDER") or ATLAS_HOME / "import"
ATLAS_STORAGE_URL: str = read_option("ATLAS_STORAGE_URL") or str(ATLAS_HOME / "store")
ATLAS_BROKER_URL: str | None = read_option("ATLAS_BROKER_URL")
ATLAS_SPARK_URL: str | None = read_option("ATLAS_SPARK_URL")
ATLAS_PUBLIC_URL: str | None = read_option("ATLAS_PUBLIC_URL")
ATLAS_LANGUAGE_MODEL: str | None = read_option("ATLAS_LANGUAGE_MODEL")
ATLAS_LIBRARY_RULES: Path | str | None = read_option("ATLAS_LIBRARY_RULES")
ATLAS_PLATFORM_LIST: Path | str | None = read_option("ATLAS_PLATFORM_LIST")
ATLAS_ASSET_LIST: Path | str | None = read_option("ATLAS_ASSET_LIST")
ATLAS_OWNER_LIST: Path | str | None = read_option("ATLAS_OWNER_LIST")
ATLAS_READERS: int | None = read_option("ATLAS_READERS")
ATLAS_MAX_CONNECTIONS: int = read_option("ATLAS_MAX_CONNECTIONS")
ATLAS_REQUEST_INTERVAL: float = read_option("ATLAS_REQUEST_INTERVAL")
ATLAS_MEMORY_MB: int = read_option("ATLAS_MEMORY_MB")
ATLAS_EXPORT_CACHE_MB: int = read_option("ATLAS_EXPORT_CACHE_MB")
ATLAS_QUERY_SECONDS: float = read_option("ATLAS_QUERY_SECONDS")
ATLAS_LEASE_SECONDS: float = read_option("ATLAS_LEASE_SECONDS")
ATLAS_COOL_DOWN_SECONDS: float = read_option("ATLAS_COOL_DOWN_SECONDS")
ATLAS_VISITOR_MAX_FILES: int = read_option("ATLAS_VISITOR_MAX_FILES")
ATLAS_VISITOR_MAX_REPEATS: int = read_option("ATLAS_VISITOR_MAX_REPEATS")
ATLAS_VISITOR_MAX_WAITING: int = read_option("ATLAS_VISITOR_MAX_WAITING")
ATLAS_VISITOR_MAX_STUDIES: int = read_option("ATLAS_VISITOR_MAX_STUDIES")
ATLAS_IMAGES_PER_MINUTE: int = read_option("ATLAS_IMAGES_PER_MINUTE")

_DATA_HOST = "https://data.commoncrawl.org"  # which has no list of crawls
_OFFICIAL_MIRROR = "https://huggingface.co/buckets/commoncrawl/commoncrawl/resolve"
ATLAS_CC_URL: str = read_option("ATLAS_CC_URL") or _DATA_HOST
_has_lists = ATLAS_CC_URL.startswith("http") and ATLAS_CC_URL != _DATA_HOST
ATLAS_CRAWL_LIST_URL = f"{ATLAS_CC_URL if _has_lists else 'https://index.commoncrawl.org'}/collinfo.json"
_mirror: str = read_option("ATLAS_CC_MIRROR") or (_OFFICIAL_MIRROR if ATLAS_CC_URL == _DATA_HOST else "none")
ATLAS_CC_MIRROR = "" if _mirror == "none" else _mirror
ATLAS_CC_ACCESS_KEY_ID: str | None = read_option("ATLAS_CC_ACCESS_KEY_ID")
ATLAS_CC_SECRET_ACCESS_KEY: str | None = read_option("ATLAS_CC_SECRET_ACCESS_KEY")
ATLAS_CC_S3_ENDPOINT: str | None = read_option("ATLAS_CC_S3_ENDPOINT")
ATLAS_ADVISORIES_URL = "https://raw.githubusercontent.com/RetireJS/retire.js/master/repository/"
ATLAS_BABEL_URL = "https://raw.githubusercontent.com/norvigaward/naward25/master/Babel2012/results/langDomains.tsv"
ATLAS_STATISTICS_URL = "https://commoncrawl.github.io/cc-crawl-statistics/plots/languages.csv"

SECRET_KEY: str = read_option("ATLAS_SECRET_KEY") or stored_key(ATLAS_HOME)  # which `start_up` has made

if _database_url := read_option("ATLAS_DATABASE_URL"):
    DATABASES = {"default": environ.Env.db_url_config(_database_url)}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ATLAS_HOME / "atlas.sqlite3"}}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if not _database_url:
    # Without IMMEDIATE, a transaction that reads and then writes fails at once rather than waiting.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
        "init_command": "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL",
    }

INSTALLED_APPS = [
    "frontend",
    "explorer",
    "ingest",
    "studies",
    # The URLs import our admin, so that workers and commands need not.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]

MIDDLEWARE = [
    "explorer.server.health.answer_health_checks",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "explorer.server.admission.admit_in_turn",
    "explorer.server.compression.GZipExceptFilesMiddleware",
    "django.middleware.http.ConditionalGetMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "DIRS": sorted(Path(studies.__file__).parent.glob("*/templates")),
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "explorer.fleet.status.fleet_status",
                "explorer.web.search.other_answers",
            ]
        },
    }
]

DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 2**20  # the server holds a whole request to it, with its files
DATA_UPLOAD_MAX_NUMBER_FIELDS = 100_000  # each ticked file is one
ROOT_URLCONF = "explorer.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # so that an installation needs no collectstatic

AUTHENTICATION_BACKENDS = ["django.contrib.auth.backends.ModelBackend", "sesame.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
SESAME_ONE_TIME = True
SESAME_MAX_AGE = 24 * 3600

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if ATLAS_PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(ATLAS_PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [ATLAS_PUBLIC_URL]
    if ATLAS_PUBLIC_URL.startswith("https://"):
        SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
        SECURE_HSTS_SECONDS = 365 * 24 * 3600
        SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s [%(process)d] %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "ingest": {"level": "INFO"},
        "django": {"handlers": [], "level": "ERROR"},
        "warcio": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
