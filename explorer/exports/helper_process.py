"""One process of a `HelperPool`. It runs each function that it is sent, and ends with whoever started it."""

import os
import sys
import threading
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection

from ingest.errors import InputError


def serve(requests: Connection) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            task = requests.recv()
            try:
                answer = task()
            except InputError as error:
                answer = error
            except Exception:  # not every library's errors can be pickled
                answer = RuntimeError(traceback.format_exc())
            requests.send(answer)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # nothing is ever sent: this returns when the parent's end closes
    os._exit(0)


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
