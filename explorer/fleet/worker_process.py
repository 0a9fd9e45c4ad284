"""One Celery worker, which does one job at a time and ends with whoever started it."""

import os
import signal
import sys
import threading

from explorer.start_up import start_up


class _NoPandas:
    """Only d3graph and Spark's client need pandas. Arrow and DuckDB import it if they can, which takes long."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("This worker does without pandas.", name=name)


def work(role: str) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # the checks would import the whole web site
    start_up()
    from django.conf import settings

    from explorer.fleet.celery_app import INDEXER, JOB_KINDS, READER, app

    if role == READER or (role == INDEXER and not settings.ATLAS_SPARK_URL):
        sys.meta_path.insert(0, _NoPandas())
    queues = [kind.queue for kind in JOB_KINDS if kind.role == role]
    # The solo pool never forks, which DuckDB does not survive, and leaves a task free to start its parser.
    app.Worker(
        pool_cls="solo",
        concurrency=1,
        queues=queues,
        hostname=f"{role}-{os.getpid()}",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # nothing is ever sent: this returns when the parent's end closes
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    work(sys.argv[1])
