import gzip
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Mirror(ThreadingHTTPServer):
    """A PubMed mirror on loopback. `faults` lists, by path, what goes wrong with its next requests."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/pubmed"
        self.files = {}
        self.faults = {}
        self.requests = []

    def publish(self, path, content):
        packed = gzip.compress(content)
        self.files[f"/pubmed/{path}"] = packed
        name = path.split("/")[-1]
        self.files[f"/pubmed/{path}.md5"] = f"MD5({name})= {hashlib.md5(packed).hexdigest()}\n".encode()
        return packed


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Range"]))
        faults = self.server.faults.get(self.path)
        fault = faults.pop(0) if faults else None
        content = self.content()
        start = int(self.headers["Range"][6:-1]) if self.headers["Range"] and fault != "no-ranges" else 0
        if isinstance(fault, int) or content is None or (start and start >= len(content)):
            return self.send_error(fault or (404 if content is None else 416))
        content = bytes(len(content) - start) if fault == "corrupt" else content[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[:100] if fault == "cut" else content)

    def content(self):
        if self.path not in ("/pubmed/baseline/", "/pubmed/updatefiles/"):
            return self.server.files.get(self.path)
        names = [path.removeprefix(self.path) for path in self.server.files if path.startswith(self.path)]
        return "".join(f'<a href="{name}">{name}</a>\n' for name in ["README.txt", *names]).encode()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Mirror() as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()
