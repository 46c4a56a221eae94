"""An address as someone typed it, taken apart."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from parkour_mcp.net.urls import normalise


@dataclass(frozen=True)
class Address:
    url: str
    """Valid http(s), or a local file's URI; without its fragment."""
    fragment: str = ""
    """The place that it names."""
    app_route: str = ""
    """A fragment such as `#/settings`, which a rendered page's script reads as its address."""
    file: Path | None = None

    @classmethod
    def parse(cls, typed: str, *, rendered: bool = False, local_files: bool = False) -> Address:
        bare, _, fragment = typed.strip().partition("#")
        file = _existing_file(bare) if local_files else None
        url = file.resolve().as_uri() if file else normalise(bare)
        if rendered and fragment.startswith(("/", "!")):
            return cls(url, "", f"#{fragment}", file)
        return cls(url, _place(fragment), "", file)


def _place(fragment: str) -> str:
    """Text directives, app routes and `#top` name no section."""
    fragment = fragment.partition(":~:")[0]
    return "" if fragment == "top" or fragment.startswith("!") else fragment


def _existing_file(typed: str) -> Path | None:
    """By its path, or by the `file:` address that answers and their hints give it."""
    try:
        typed = url2pathname(urlsplit(typed).path) if typed.startswith("file://") else typed
        path = Path(typed).expanduser()
        return path if path.is_file() else None
    except (OSError, ValueError, RuntimeError):
        return None
