"""A real MCP client, a real loopback server, and a clock that tests can move."""

from support.client import Answer, FakeClock, Parkour, connect
from support.origin import Origin, Request, Response

__all__ = ["Answer", "FakeClock", "Origin", "Parkour", "Request", "Response", "connect"]
