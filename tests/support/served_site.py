"""The real server on loopback, in this process."""

import socket
import threading
from unittest.mock import patch

import requests

from explorer.server import serving
from explorer.server.turns import Turns


class Site:
    def __init__(self, closing):
        self.turns, self._closing = Turns(), closing
        with patch.object(serving, "Turns", lambda: self.turns):
            self.server = serving.listen("127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self.server.effective_port}"
        loop = threading.Thread(target=self.server.run, daemon=True)
        loop.start()
        closing.callback(self.server.task_dispatcher.shutdown)
        closing.callback(loop.join)
        closing.callback(self._stop)

    def _stop(self):
        """Under the lock, or a loop that is awake already could close the trigger before it is pulled."""
        trigger = self.server.trigger
        with trigger.lock:
            trigger.thunks.append(self._close)
            trigger.pull_trigger()

    def _close(self):
        for channel in list(self.server.active_channels.values()):
            channel.handle_close()
        self.server.close()

    def get(self, path, **headers):
        return requests.get(self.url + path, headers=headers, timeout=60, allow_redirects=False)

    def ask(self, *paths, method="GET", encoding="identity", address="192.0.2.1"):
        """A connection that has sent its requests and reads nothing."""
        connection = self._closing.enter_context(socket.socket())
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.settimeout(60)
        connection.connect(("127.0.0.1", int(self.server.effective_port)))
        headers = f"Host: localhost\r\nAccept-Encoding: {encoding}\r\nX-Forwarded-For: {address}\r\n\r\n"
        connection.sendall("".join(f"{method} {path} HTTP/1.1\r\n{headers}" for path in paths).encode())
        return connection

    def is_idle(self):
        threads = self.server.task_dispatcher
        return threads.active_count == 0 and not threads.queue


def status_of(connection):
    return int(connection.recv(12, socket.MSG_WAITALL)[9:])
