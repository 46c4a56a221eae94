"""The user's settings: environment variables, then files in ~/.config/parkour/."""

from __future__ import annotations

import contextlib
import os
import stat
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, LiteralString, NamedTuple

from parkour_mcp.envelope import Safe, echo, say


class Setting(NamedTuple):
    """`doctor`, the reference and the extension's form follow from this."""

    name: str
    meaning: str
    secret: bool = False
    """A key may stand in a file instead, and is never printed or passed to the browser."""
    label: str = ""
    """Its title in the extension's form, which offers only those that have one."""
    kind: Literal["string", "boolean", "file"] = "string"


KEEP_QUOTES = Setting(
    "PARKOUR_KEEP_QUOTES", "`0` keeps no quotation on the shelf, and shelves no page for one."
)
GENERAL = (
    Setting(
        "PARKOUR_HTTP_TOKEN",
        "The bearer token that `--transport http` then demands of clients.",
        secret=True,
    ),
    Setting(
        "PARKOUR_PRIVATE_HOSTS",
        "The hosts that may have a private address: `wiki.corp, localhost:3000, *.dev.example`.",
        label="Private hosts",
    ),
    Setting(
        "MCP_ALLOW_PRIVATE_IPS", "`1` permits loopback, private, link-local and reserved addresses."
    ),
    Setting(
        "MCP_CONTACT_EMAIL",
        "A contact address, sent only to the APIs that ask for one.",
        label="Contact e-mail",
    ),
    Setting("PLAYWRIGHT_BROWSER", "`auto` (default), `chromium`, `firefox` or `webkit`."),
    Setting(
        "MCP_AUTO_INSTALL_BROWSER",
        "`1` lets the first render download a missing browser.",
        label="Install a browser automatically",
        kind="boolean",
    ),
    Setting(
        "PARKOUR_OCR",
        "Tesseract's languages for scanned pages, such as `eng+deu`, or `off`. By default, the"
        " installed ones if there are at most three, else English.",
    ),
    Setting("PARKOUR_DATA_DIR", "Where the shelf is stored, instead of the user's data folder."),
    Setting(
        "PARKOUR_SHELF",
        "The default shelf's name, instead of one for each working directory."
        " `:memory:` stores nothing.",
    ),
    KEEP_QUOTES,
    Setting(
        "PARKOUR_LOG",
        "`debug` traces each call on stderr: route, cache, requests, converter and timings.",
    ),
    Setting("HTTP_PROXY", "Proxy for http URLs. Lower-case proxy variables work too, and win."),
    Setting("HTTPS_PROXY", "Proxy for https URLs."),
    Setting("ALL_PROXY", "Proxy for both; may be `socks5://`."),
    Setting("NO_PROXY", "Comma-separated hosts that are reached directly."),
    Setting(
        "PARKOUR_CA_FILE",
        "A company's certificate authority, trusted beside the system's.",
        label="Company certificate authority",
        kind="file",
    ),
    Setting("SSL_CERT_FILE", "A PEM file of certificates to trust instead of the system's."),
    Setting("SSL_CERT_DIR", "A folder of such certificates."),
)
"""Each source declares its own."""
# Claude Desktop on Windows has passed sensitive settings on without decrypting them.
UNDECRYPTED = "__encrypted__:"
_NOWHERE = Path(os.devnull)


@dataclass(frozen=True)
class Settings:
    env: Mapping[str, str] = field(repr=False)
    config_dir: Path
    working_dir: Path

    @classmethod
    def from_environment(cls) -> Settings:
        # Unlike Path.home, this does not fail for a user who has no home.
        config_dir = Path(os.path.expanduser("~"), ".config", "parkour")
        return cls(dict(os.environ), config_dir if config_dir.is_absolute() else _NOWHERE, _cwd())

    def text(self, name: str) -> str | None:
        return _usable(self.env.get(name, ""))

    def switch(self, name: str, default: bool = False) -> bool:
        value = self.text(name)
        return default if value is None else value.lower() in ("1", "true", "yes", "on")

    def key(self, name: str) -> str | None:
        """A credential from its variable, else from its file. A placeholder is no key."""
        for value in (self.text(name), _usable(read_secret(self.key_file(name)))):
            if value and not value.startswith(UNDECRYPTED):
                return value
        return None

    def key_file(self, name: str) -> Path:
        return self.config_dir / name.lower()

    def how_to_set(self, name: LiteralString) -> Safe:
        advice = say("set {} or write it to {}", echo(name), echo(str(self.key_file(name))))
        if self.env.get(name, "").startswith(UNDECRYPTED):
            return say("{} (the client passed the variable still encrypted: use the file)", advice)
        return advice

    @property
    def contact(self) -> str | None:
        """None also for an address that cannot stand in a header."""
        address = self.text("MCP_CONTACT_EMAIL")
        return address if address and address.isascii() and address.isprintable() else None

    @property
    def allow_private(self) -> bool:
        return self.switch("MCP_ALLOW_PRIVATE_IPS")

    @property
    def proxies(self) -> dict[str, str]:
        """Proxy variables by scheme: http, https, all and no."""
        found = {
            scheme: self.text(f"{scheme}_proxy") or self.text(f"{scheme.upper()}_PROXY")
            for scheme in ("http", "https", "all", "no")
        }
        return {scheme: value for scheme, value in found.items() if value}


def _cwd() -> Path:
    """A removed folder has no name, and counts as the root, where desktop clients start us."""
    try:
        return Path.cwd()
    except OSError:
        return Path(os.sep)


def _usable(value: str) -> str | None:
    """Clients pass an unset setting on as an empty string or as the literal `${NAME}`."""
    value = value.strip()
    return None if not value or (value.startswith("${") and value.endswith("}")) else value


def read_secret(path: Path) -> str:
    """Its text, once the file has been closed to other users."""
    with contextlib.suppress(OSError):
        if readable_by_others(path) and path.is_file():
            path.chmod(0o600)
    return read_config(path)


def read_config(path: Path) -> str:
    """Empty if the file cannot be read."""
    try:
        data = path.read_bytes()
    except OSError:
        return ""
    # PowerShell's `>` writes UTF-16, and Notepad may add a byte order mark.
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return data.decode(encoding, "replace")


def readable_by_others(path: Path) -> bool:
    return os.name == "posix" and bool(path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO))
