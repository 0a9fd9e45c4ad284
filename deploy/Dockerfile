# Build from the repository's root: docker build --file deploy/Dockerfile --tag crawl-atlas .

# Some dependencies have no wheel for Linux on ARM, so this stage has a compiler.
FROM python:3.12-bookworm AS build
WORKDIR /source
RUN python -m venv /opt/atlas
COPY requirements-spark.txt .
RUN /opt/atlas/bin/pip install --no-cache-dir --requirement requirements-spark.txt
COPY . .
RUN /opt/atlas/bin/pip install --no-cache-dir --no-deps .

FROM python:3.12-slim-bookworm
COPY --from=build /opt/atlas /opt/atlas
RUN useradd --uid 10001 --create-home atlas && install -d --owner atlas --mode 700 /data
USER atlas
ENV PATH=/opt/atlas/bin:$PATH ATLAS_HOME=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["crawl-atlas"]
CMD ["start", "--host", "0.0.0.0"]
