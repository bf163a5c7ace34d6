"""A fake GitHub API server on a Unix socket, for the real `gh`."""

import json
import shutil
import socketserver
import tempfile
import threading
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from support.github_api_spec import find_spec_violations

REPOSITORY = "acme/widgets"
NO_RESPONSE = object()  # The server never responds.
DISCONNECT = object()  # The server closes the connection without a response.


class Request(NamedTuple):
    method: str
    path: str  # Relative to the repository, such as `pulls/7`. Other paths start with a slash.
    query: dict
    body: object
    host: str


class Reply(NamedTuple):
    status: int
    content: object = None  # Bytes are sent unchanged, and other values as JSON.


def build_error_reply(status, message, **extra_fields):
    return Reply(status, {"message": message, **extra_fields})


class FakeGitHub:
    def __init__(self):
        self.requests = []
        self.spec_violations = []
        self.shutdown_event = threading.Event()
        self._responses = {}

    def set_response(self, method, path, response):
        """`response` is JSON, a Reply, NO_RESPONSE, DISCONNECT, or a function from a Request to one of these.

        A list is paginated. A path without a response returns 404.
        """
        self._responses[method, path] = response
        return self

    @property
    def writes(self):
        return [(request.method, request.path, request.body) for request in self.requests if request.method != "GET"]

    def handle_request(self, request):
        self.requests.append(request)
        response = self._responses.get((request.method, request.path), build_error_reply(404, "Not Found"))
        if callable(response):
            return response(request)
        return response


class Handler(BaseHTTPRequestHandler):
    def handle_request(self):
        github, url = self.server.github, urlsplit(self.path)
        full_path = url.path.removeprefix("/api").removeprefix("/v3")  # The API prefix of enterprise hosts.
        path = full_path.removeprefix(f"/repos/{REPOSITORY}/")
        body = json.loads(self.read_content() or b"null")
        request = Request(self.command, path, dict(parse_qsl(url.query)), body, self.headers["Host"])
        github.spec_violations += find_spec_violations(request.method, full_path, request.query, body)
        response = github.handle_request(request)
        if response is NO_RESPONSE:
            github.shutdown_event.wait()
        elif isinstance(response, list):
            page_size, page = int(request.query.get("per_page", 30)), int(request.query.get("page", 1))
            next_url = f"https://{request.host}{url.path}?{urlencode(request.query | {'page': page + 1})}"
            links = {}
            if page * page_size < len(response):
                links["Link"] = f'<{next_url}>; rel="next"'
            self.send_reply(Reply(200, response[(page - 1) * page_size : page * page_size]), links)
        elif isinstance(response, Reply):
            self.send_reply(response, {})
        elif response is not DISCONNECT:
            self.send_reply(Reply(200, response), {})

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = handle_request  # noqa: N815

    def read_content(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        content = b""
        while chunk := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
            content += chunk
        return content

    def send_reply(self, reply, headers):
        if isinstance(reply.content, bytes | None):
            content, content_type = reply.content or b"", "text/html"
        else:
            content, content_type = json.dumps(reply.content).encode(), "application/json; charset=utf-8"
        self.send_response(reply.status)
        for name, value in {"Content-Type": content_type, "Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def github(project):
    """Point `project`'s gh at the fake server. The test fails if a request violates GitHub's OpenAPI spec."""
    if not (shutil.which("gh") and hasattr(socketserver, "ThreadingUnixStreamServer")):
        pytest.skip("needs gh and Unix sockets")
    # Not under tmp_path, because a socket's path is limited to about 100 bytes.
    with tempfile.TemporaryDirectory(prefix="gh") as directory:
        socket_path = str(Path(directory, "socket"))
        Path(directory, "config.yml").write_text(f'version: "1"\nhttp_unix_socket: {socket_path}\n', encoding="utf-8")
        project.env |= {
            "GH_CONFIG_DIR": directory,
            "XDG_STATE_HOME": directory,
            "GH_TOKEN": "dummy",
            "GH_ENTERPRISE_TOKEN": "dummy",
            "GH_REPO": REPOSITORY,
            "GH_NO_UPDATE_NOTIFIER": "1",
            "GH_TELEMETRY": "0",
        }
        with socketserver.ThreadingUnixStreamServer(socket_path, Handler) as server:
            server.github = fake = FakeGitHub()
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            yield fake
            fake.shutdown_event.set()
            server.shutdown()
    assert not fake.spec_violations
