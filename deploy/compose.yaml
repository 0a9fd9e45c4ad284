# A public Crawl Atlas on one machine, for a reverse proxy to put on the internet. See docs/operations.md.

x-atlas: &atlas
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  environment:
    ATLAS_PUBLIC_URL: ${ATLAS_PUBLIC_URL:?Set it to the site's https address}
    ATLAS_BROKER_URL: redis://redis:6379/0
    ATLAS_DATABASE_URL: postgres://atlas:${POSTGRES_PASSWORD:?Set it to a long random word}@postgres:5432/atlas
    # These are passed on if .env sets them.
    ATLAS_CC_ACCESS_KEY_ID:
    ATLAS_CC_MIRROR:
    ATLAS_CC_S3_ENDPOINT:
    ATLAS_CC_SECRET_ACCESS_KEY:
    ATLAS_CC_URL:
    ATLAS_COOL_DOWN_SECONDS:
    ATLAS_EXPORT_CACHE_MB:
    ATLAS_IMAGES_PER_MINUTE:
    ATLAS_IMPORT_FOLDER:
    ATLAS_LANGUAGE_MODEL:
    ATLAS_LEASE_SECONDS:
    ATLAS_LIBRARY_RULES:
    ATLAS_MAX_CONNECTIONS:
    ATLAS_MEMORY_MB:
    ATLAS_PLATFORM_LIST:
    ATLAS_ASSET_LIST:
    ATLAS_OWNER_LIST:
    ATLAS_QUERY_SECONDS:
    ATLAS_READERS:
    ATLAS_REQUEST_INTERVAL:
    ATLAS_SECRET_KEY:
    ATLAS_SPARK_URL:
    ATLAS_STORAGE_URL:
    ATLAS_VISITOR_MAX_FILES:
    ATLAS_VISITOR_MAX_REPEATS:
    ATLAS_VISITOR_MAX_STUDIES:
    ATLAS_VISITOR_MAX_WAITING:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_SESSION_TOKEN:
    AWS_DEFAULT_REGION:
    AWS_ENDPOINT_URL:
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

x-patience: &patience
  interval: 30s
  timeout: 20s
  retries: 5

services:
  web:
    <<: *atlas
    command: [start, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]

  worker:
    <<: *atlas
    command: [worker]
    healthcheck:
      <<: *patience
      test: [CMD, crawl-atlas, health, --worker]

  sweep:
    <<: *atlas
    command: [sweep]
    healthcheck:
      <<: *patience
      test: [CMD, crawl-atlas, health]

  # With `--profile spark`, and ATLAS_SPARK_URL=sc://spark:15002 in .env. See docs/whole-crawl.md.
  spark:
    profiles: [spark]
    build:
      context: ..
      dockerfile: deploy/spark.Dockerfile
    init: true
    restart: unless-stopped
    # It runs whatever it is sent, so its port is not published.
    command:
      - --master=${SPARK_MASTER:-local[*]}
      - --driver-memory=${SPARK_MEMORY:-8g}
      - --conf=spark.connect.grpc.binding.address=0.0.0.0
      - --class=org.apache.spark.sql.connect.service.SparkConnectServer
      - spark-internal
    volumes:
      - data:/data
    healthcheck:
      <<: *patience
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 15002))"]

  # Redis needs no volume: the sweep sends again whatever it loses.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  postgres:
    image: postgres:15
    restart: unless-stopped
    # Enough for 200 readers, even with a container for each. The manual has the rule.
    command: [postgres, -c, "max_connections=${POSTGRES_MAX_CONNECTIONS:-700}"]
    environment:
      POSTGRES_USER: atlas
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, atlas]
      interval: 5s
      retries: 20

volumes:
  data:
  database:
