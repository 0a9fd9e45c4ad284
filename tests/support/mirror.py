"""Common Crawl's mirror on loopback: it redirects to signed addresses, which expire, and it limits how often."""

import time

from tests.support.stand_in import StandIn


class Mirror(StandIn):
    def __init__(self, files):
        super().__init__()
        self.address = f"{self.url}/resolve"
        self.held = {path: data for path, data in files.items() if path.endswith((".warc.gz", ".parquet"))}
        self.limit, self.window = 3000, 300
        self.key = 0  # raise it, and the addresses that were signed expire
        self.send = lambda handler: handler.send_file()
        self.outage = self.answer
        self.refusals = 0

    def resolved(self):
        return [request for request in self.requests if request.path.startswith("resolve/")]

    def answer(self, handler):
        way, path = handler.path.lstrip("/").partition("?")[0].split("/", 1)
        if way == "signed":
            handler.data = self.held[path]
            is_valid = handler.path.endswith(f"?key={self.key}")
            return self.send(handler) if is_valid else handler.send_error_page(403, "AccessDenied")
        if sum(request.time > time.monotonic() - self.window for request in self.resolved()) > self.limit:
            self.refusals += 1
            return handler.send_error_page(429, "TooMany", {"RateLimit": f'"resolvers";r=0;t={self.window}'})
        if path not in self.held:
            return handler.send_error_page(404, "EntryNotFound")
        signed = f"http://localhost:{self.server_port}/signed/{path}?key={self.key}"
        return handler.send_head(302, {"Location": signed, "Content-Length": 0})
