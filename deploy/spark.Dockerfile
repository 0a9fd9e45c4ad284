# A Spark Connect server for the Compose profile `spark`. Its Python and its user must be those of the Dockerfile.

FROM python:3.12-slim-bookworm
RUN apt-get update && apt-get install --yes --no-install-recommends default-jre-headless procps \
    && rm -r /var/lib/apt/lists/*
COPY requirements-dev.txt .
RUN pip install --no-cache-dir --constraint requirements-dev.txt "pyspark[connect]"
RUN useradd --uid 10001 --create-home atlas && install -d --owner atlas --mode 700 /data
USER atlas
WORKDIR /home/atlas
ENTRYPOINT ["spark-submit"]
