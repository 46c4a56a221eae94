"""`doctor --online`: one small request that shows whether a service answers as expected."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field

from parkour_mcp.errors import ParkourError
from parkour_mcp.net.client import Client
from parkour_mcp.net.service import Credential

_SECONDS = 20


@dataclass(frozen=True)
class Probe:
    service: str
    url: str
    expected: bytes
    """Part of the reply that the client relies on."""
    headers: Mapping[str, str] = field(default_factory=dict)
    credential: Credential | None = None

    async def fault(self, http: Client) -> str | None:
        try:
            async with asyncio.timeout(_SECONDS):
                response = await http.get(
                    self.url, headers=self.headers, credential=self.credential, retry=False
                )
        except ParkourError as error:
            return str(error.cause)
        except TimeoutError:
            return f"no answer in {_SECONDS} s"
        return None if self.expected in response.body else "answered, but not as expected"
