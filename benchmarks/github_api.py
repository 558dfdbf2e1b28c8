"""A stand-in for GitHub on loopback: one private repository over git's HTTP protocol, and its code scanning."""

import base64
import gzip
import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

REPOSITORY, TOKEN = "studio/kiln", "made-up-token"


class GitHub(ThreadingHTTPServer):
    def __init__(self, repository: Path, refusal: str) -> None:
        """With a `refusal`, code scanning answers an upload with 403 and that message."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.repository, self.refusal = repository, refusal
        self.uploads: list[dict[str, Any]] = []
        """The SARIF logs that were accepted."""
        self.refused = 0
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}"


class _Handler(BaseHTTPRequestHandler):
    server: GitHub

    def log_message(self, format: str, *args: object) -> None:
        pass

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path, _, query = self.path.partition("?")
        if path.startswith(f"/{REPOSITORY}/"):
            self._git(path.removeprefix(f"/{REPOSITORY}"), query, body)
        elif path.endswith("/code-scanning/analysis") and self.server.refusal:
            self.server.refused += 1
            self._json(403, message=self.server.refusal)
        elif path.endswith("/code-scanning/analysis"):
            self.server.uploads.append(json.loads(gzip.decompress(base64.b64decode(json.loads(body)["sarif"]))))
            self._json(202, id="1")
        elif "/code-scanning/sarifs/" in path:
            self._json(200, processing_status="complete")
        elif "/actions/runs/" in path:
            self._json(200, workflow_url=f"{self.server.url}/workflow")
        elif path == "/workflow":
            self._json(200, path=".github/workflows/memlint.yml")
        else:
            self._json(200)

    do_POST = do_PUT = do_GET

    def _git(self, path: str, query: str, body: bytes) -> None:
        if self.headers.get("Authorization", "").split()[-1:] != [_credential()]:
            self._send(401, {"WWW-Authenticate": "Basic"}, b"")
            return
        request = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.repository),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        answer = subprocess.run(["git", "http-backend"], input=body, env=request, capture_output=True, check=False)
        head, _, content = answer.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        self._send(int(headers.pop("Status", "200")[:3]), headers, content)

    def _json(self, status: int, **fields: str) -> None:
        self._send(status, {"Content-Type": "application/json"}, json.dumps(fields).encode())

    def _send(self, status: int, headers: dict[str, str], content: bytes) -> None:
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(content))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)


def _credential() -> str:
    return base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
