"""A loopback web server that also plays every outside host."""

import json
import socket
import ssl
import struct
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import httpx2

HTML = "text/html; charset=utf-8"
_UNUSED_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@dataclass
class Request:
    method: str
    url: str
    headers: Message
    body: bytes

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.url).query, keep_blank_values=True))


@dataclass
class Response:
    body: bytes | str | dict | list | Callable[[], Iterable[bytes]] = b""
    """A dict or a list is sent as JSON, and a function's chunks as a stream."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    content_type: str | None = HTML
    reset: bool = False
    """Break the connection instead of answering."""

    def encoded(self):
        body, kind = self.body, self.content_type
        if isinstance(body, dict | list):
            body, kind = json.dumps(body), "application/json" if kind == HTML else kind
        return body.encode() if isinstance(body, str) else body, kind


class Origin(ThreadingHTTPServer):
    """Routes are paths or full URLs. One matches if its query is part of the request's; a final
    `*` matches any rest of the path; the longest wins. Everything else is 404."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, host="127.0.0.1", tls=None):
        super().__init__((host, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.scheme = "https" if tls else "http"
        self.base = f"{self.scheme}://{host}:{self.server_port}"
        self.routes = {}
        self.requests = []
        self.fallback = Response("Not Found", 404, content_type="text/plain")
        self.closing = threading.Event()
        """Wait on this in a handler that must never answer."""
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients hang up on purpose."""

    def serve(self, route, body=b"", status=200, headers=None, content_type=HTML):
        """Answer a route with a body; returns its URL."""
        return self.handle(route, Response(body, status, headers or {}, content_type))

    def handle(self, route, answer):
        """`answer` is a Response, or a function from a Request to one."""
        url = self.base + route if route.startswith("/") else route
        self.routes[url] = answer
        return url

    @property
    def urls(self):
        return [request.url for request in self.requests]

    def route_of(self, request):
        matching = (route for route in self.routes if _matches(route, request))
        return max(matching, key=len, default=None)

    def respond(self, request):
        self.requests.append(request)
        route = self.route_of(request)
        answer = self.routes[route] if route else self.fallback
        return answer(request) if callable(answer) else answer


def _matches(route, request):
    wanted, asked = urlsplit(route), urlsplit(request.url)
    path, actual = unquote(wanted.path), unquote(asked.path)
    same_path = actual.startswith(path[:-1]) if path.endswith("*") else actual == path
    has_query = set(parse_qsl(wanted.query)) <= set(parse_qsl(asked.query))
    return wanted.netloc == asked.netloc and same_path and has_query


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        scheme = self.headers.get("X-Test-Scheme", self.server.scheme)
        url = f"{scheme}://{self.headers['Host']}{self.path}" if self.path[0] == "/" else self.path
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        response = self.server.respond(Request(self.command, url, self.headers, body))
        if response.reset:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.close_connection = True
        else:
            self._send(response)

    do_HEAD = do_POST = do_GET

    def _send(self, response):
        body, kind = response.encoded()
        framing = {"Connection": "close"} if callable(body) else {"Content-Length": len(body)}
        self.send_response_only(response.status)
        for name, value in {"Content-Type": kind, **framing, **response.headers}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD" and response.status != 304:
            for chunk in body() if callable(body) else [body]:
                self.wfile.write(chunk)


class ToOrigin(httpx2.AsyncHTTPTransport):
    """Dials the Origin whatever the URL's host, so that no test can reach another address."""

    def __init__(self, origin):
        super().__init__(verify=_UNUSED_TLS)
        self._host, self._port = origin.server_address

    async def handle_async_request(self, request):
        local = httpx2.Request(
            request.method,
            request.url.copy_with(scheme="http", host=self._host, port=self._port),
            headers={**request.headers, "X-Test-Scheme": request.url.scheme},
            content=request.content,
            extensions=request.extensions,
        )
        return await super().handle_async_request(local)
