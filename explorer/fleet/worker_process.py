"""One Celery worker, which does one job at a time and ends with whoever started it."""

import os
import signal
import sys
import threading

import django


def work(role: str) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # the checks would import the whole web site
    django.setup()
    from explorer.fleet.celery_app import JOB_KINDS, app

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
