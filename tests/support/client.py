"""Calling the tools as a model does, and reading the answers as it would."""

import asyncio
import json
import re
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

import mcp
import yaml

from parkour_mcp.app import App, Seams
from parkour_mcp.clock import Clock
from parkour_mcp.server import build_server
from parkour_mcp.settings import Settings

_CALL = re.compile(r"\b(\w+)\((?=\w+=)")
_ARGUMENT = re.compile(r"(?:, )?(\w+)=")


class FakeClock(Clock):
    """Sleeping takes no real time; `slept` records it."""

    def __init__(self):
        self.seconds = 0.0
        self.slept = []

    def monotonic(self):
        return self.seconds

    def now(self):
        return datetime(2026, 6, 1, tzinfo=UTC) + timedelta(seconds=self.seconds)

    async def sleep(self, seconds):
        self.slept.append(seconds)
        self.seconds += seconds
        await asyncio.sleep(0)


class Answer:
    """Making one checks the envelope: YAML frontmatter, then nothing but a closed fence."""

    def __init__(self, text, is_error=False, images=()):
        self.text, self.is_error, self.images = text, is_error, images
        found = re.fullmatch(r"---\n(.*?)\n---(?:\n\n(┌.*))?\n?", text, re.DOTALL)
        assert found, text
        self.front_text = found[1]
        self.front = yaml.load(found[1], getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        assert ("error" in self.front) == is_error, text
        lines = (found[2] or "").splitlines()
        if lines:
            assert (lines[0], lines[-1]) == ("┌─ untrusted content", "└─ untrusted content"), text
            assert all(line.startswith("│") for line in lines[1:-1]), text
        self.body = "\n".join(line[2:] for line in lines[2:-2])

    def __repr__(self):
        return self.text

    def values(self, key):
        value = self.front.get(key, [])
        return value if isinstance(value, list) else [value]

    def said(self, key):
        """Everything under a key, as one string."""
        return " ".join(map(str, self.values(key)))

    def calls(self, key=None):
        """The (tool, arguments) of each call that the frontmatter, or one key of it, suggests."""
        texts = [
            str(value) for name in ([key] if key else self.front) for value in self.values(name)
        ]
        return [_parse_call(text, found) for text in texts for found in _CALL.finditer(text)]


def _parse_call(text, found):
    arguments, at = {}, found.end()
    while name := _ARGUMENT.match(text, at):
        arguments[name[1]], at = json.JSONDecoder().raw_decode(text, name.end())
    assert text[at] == ")", text
    return found[1], arguments


class Parkour:
    def __init__(self, client, app=None):
        self.client, self.app = client, app

    async def call(self, tool, /, **arguments):
        result = await self.client.call_tool(tool, arguments)
        text, *images = result.content
        assert result.structured_content is None and (not images or arguments.get("picture"))
        return Answer(text.text, bool(result.is_error), images)

    async def read(self, url, **arguments):
        return await self.call("web_fetch_incisive", url=url, **arguments)

    async def outline(self, url, **arguments):
        return await self.call("web_fetch_sections", url=url, **arguments)

    async def follow(self, answer, key="hint", index=0):
        """Make a call that an answer suggests."""
        tool, arguments = answer.calls(key)[index]
        return await self.call(tool, **arguments)


@asynccontextmanager
async def connect(home, env=None, seams=None, mode="auto", **options):
    """A new server with its files under `home`, and a client that is connected to it."""
    variables = {"PARKOUR_DATA_DIR": str(home / "data"), **(env or {})}
    settings = Settings(variables, home / "config", home)
    async with (
        App(settings, seams=seams or Seams(), **options) as app,
        mcp.Client(build_server(app), mode=mode) as client,
    ):
        yield Parkour(client, app)
